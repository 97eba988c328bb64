#include <fmt/core.h>

#include "properties/invariants/judge/periods.hpp"
#include "properties/invariants/judge/retention_run.hpp"

namespace retsim {
namespace {

constexpr ViolationKind utc_spellings_differ{"spellings of UTC differ"};
constexpr ViolationKind unzoned_rule_changed{"a policy without a zone has changed"};

std::vector<RetentionRequest> other_spellings_of_utc(const RetentionRequest& run) {
  if (!run.policy.zone_or_utc().is_always_utc() || shows_zone(run.column.pattern)) return {};
  std::vector<RetentionRequest> others;
  for (const std::optional<Zone>& zone :
       {std::optional<Zone>{}, {Zone::named("UTC")}, {Zone::named("+00:00")}}) {
    if (zone != run.policy.zone) others.emplace_back(run).policy.zone = zone;
  }
  return others;
}

void spellings_select_alike(const RetentionRun& run, const RetentionRun& other, Judge& judge) {
  judge.tested();
  if (run.selects_like(other)) return;
  const std::optional<Zone>& zone = other.request.policy.zone;
  judge.violated(utc_spellings_differ,
                 fmt::format("This policy gives {}, but {} with {}.", differing_part(run, other),
                             differing_part(other, run), zone ? "zone " + zone->id() : "no zone"));
}

// Now less N periods, but not before year 1.
WallClock n_periods_ago(const RetentionRequest& run) {
  const WallClock now = utc_reading(run.now);
  const RetentionPolicy& policy = run.policy;
  if (policy.granularity <= Unit::day) {
    const std::chrono::hours length{policy.granularity == Unit::day ? 24 : 1};
    return policy.count > (now - least_reading) / length ? least_reading
                                                         : now - policy.count * length;
  }
  const std::int64_t month =
      month_number(now) - policy.count * (policy.granularity == Unit::year ? 12 : 1);
  return month < month_number(least_reading) ? least_reading : in_month(month, now);
}

// Before policies had zones, the cutoff was N periods ago, printed as a label or rounded down.
void cutoff_is_as_before_zones(const UnzonedRun& unzoned, Judge& judge) {
  const RetentionRun& run = unzoned.run;
  if (!run.deleted || !run.reply.delete_before) return;
  judge.tested();
  const WallClock earlier = n_periods_ago(run.request);
  const ColumnValue cutoff =
      run.request.column.kind == ColumnKind::label
          ? ColumnValue{label_of(as_if_utc(earlier), run.request)}
          : as_if_utc(period_holding(earlier, run.request.policy.granularity).begin);
  if (run.deleted == edge_of(cutoff, run.request)) return;
  judge.violated(unzoned_rule_changed,
                 fmt::format("Without a zone the cutoff was {}, and is now {}.", to_text(cutoff),
                             to_text(*run.reply.delete_before)));
}

}  // namespace

Definition define::utc_unchanged() {
  return {.name = "utc-unchanged",
          .statement = "No zone, UTC and +00:00 behave alike, and as before policies had zones.",
          .kinds = {utc_spellings_differ, unzoned_rule_changed},
          .checks = {RetentionRelation{other_spellings_of_utc, spellings_select_alike},
                     cutoff_is_as_before_zones}};
}

}  // namespace retsim
