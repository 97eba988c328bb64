#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "properties/invariants/judge/periods.hpp"
#include "properties/invariants/judge/retention_run.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr ViolationKind cutoff_moves_back{"the cutoff moves back"};
constexpr ViolationKind rule_bends{"a clock change bends the rule"};

// A clock change this close to a run, or to the rows that it keeps, can affect it.
constexpr Duration change_reach = 26h;

bool is_near_clock_change(const RetentionRequest& run) {
  if (!run.policy.zone || !has_ordered_column(run)) return false;
  const Instant last_change = run.policy.zone->span_at(run.now + change_reach).begin;
  return !may_go(last_change + change_reach - tick, run);
}

// The first half: the cutoff never moves back.

// March 30 and 31 both step back to the last of February, so an hourly label starts that day twice.
bool is_clamped_month_end(const RetentionRequest& run, Instant oldest_kept) {
  if (run.policy.granularity <= Unit::day || partition_unit(run) >= Unit::day) return false;
  const auto day_of_month = [&](Instant at) {
    const WallClock reading = run.policy.zone_or_utc().wall(at);
    return (reading - period_holding(reading, Unit::month).begin) / 24h;
  };
  return day_of_month(run.now) > day_of_month(oldest_kept);
}

void cutoff_never_moves_back(const SuccessiveRuns& runs, Judge& judge) {
  const RetentionRun& earlier = runs.earlier;
  const RetentionRun& later = runs.later;
  if (!earlier.deleted || !later.deleted) return;
  judge.tested();
  const Instant oldest_kept = later.deleted->oldest_kept;
  if (oldest_kept >= earlier.deleted->oldest_kept) return;
  if (is_clamped_month_end(later.request, oldest_kept)) return;
  judge.violated(cutoff_moves_back, std::nullopt, [&] {
    return fmt::format(
        "The cutoff moves back to {} from {}, {} earlier.", value_text(later.reply.delete_before),
        value_text(earlier.reply.delete_before), to_text(later.request.now - earlier.request.now));
  });
}

// Just before the clocks changed, if they did in the last hours, and otherwise just before now.
std::vector<RetentionRequest> a_moment_earlier(const RetentionRequest& run) {
  if (!is_near_clock_change(run)) return {};
  const Instant change = run.policy.zone_or_utc().span_at(run.now).begin;
  const Instant earlier = (change > run.now - 3h ? change : run.now) - tick;
  return {{earlier, run.policy, run.column, run.session_zone}};
}

void earlier_cutoff_is_not_ahead(const RetentionRun& run, const RetentionRun& earlier,
                                 Judge& judge) {
  cutoff_never_moves_back({earlier, run}, judge);
}

// The second half: rows are kept as on any other day.

// In a zone that has the present offset for ever.
std::vector<RetentionRequest> without_clock_changes(const RetentionRequest& run) {
  if (!is_near_clock_change(run)) return {};
  RetentionRequest steady{run.now, run.policy, run.column, run.session_zone};
  steady.policy.zone = Zone::named(offset_text(run.policy.zone_or_utc().offset_at(run.now)));
  return {steady};
}

// A row that the cutoff deletes early or keeps too long.
std::optional<Instant> misjudged_row(const CutoffEdge& edge, const RetentionRequest& run) {
  if (edge.youngest_deleted && !may_go(*edge.youngest_deleted, run)) return edge.youngest_deleted;
  const Instant last = last_row_of_partition(edge.oldest_kept, run);
  return overdue(last, run) ? std::optional{last} : std::nullopt;
}

// The last row of the first whole partition, and whole hour, that the cutoff keeps. A policy in
// hours goes by elapsed time, so no clock change of whole hours may cost that row its place. Days
// and months follow the clock, and their cutoffs rightly move with it.
std::optional<Instant> row_safe_from_clock_changes(const CutoffEdge& steady_edge,
                                                   const RetentionRequest& steady, Zone zone) {
  const Instant kept = steady_edge.oldest_kept;
  if (steady.policy.granularity != Unit::hour || kept < start_of_year_1 + change_reach) return {};
  if (!steady.session_zone.is_always_utc()) return {};  // Its offset can look like a margin.
  for (const Instant at : {kept, steady.now - change_reach}) {
    if ((zone.offset_at(at) - zone.offset_at(steady.now)) % 1h != 0s) return {};
  }
  return std::max(last_row_of_partition(kept, steady), kept + 1h - tick);
}

void rows_are_kept_as_on_any_other_day(const RetentionRun& run, const RetentionRun& steady,
                                       Judge& judge) {
  if (!run.deleted || !steady.deleted) return;
  judge.tested();
  const RetentionRequest& request = run.request;
  const Zone zone = request.policy.zone_or_utc();

  // A cutoff that is wrong must be wrong without the clock change too.
  if (const std::optional<Instant> row = misjudged_row(*run.deleted, request)) {
    const Instant next_change = zone.span_at(std::min(*row, request.now)).end;
    if (next_change > request.now + change_reach) return;
    if (misjudged_row(*steady.deleted, steady.request)) return;
    // If both keep the row, the change has only moved the end of its partition.
    const bool both_keep = *row >= std::max(run.deleted->oldest_kept, steady.deleted->oldest_kept);
    if (both_keep && request.policy.granularity == Unit::hour) return;
    if (!may_go(*row, request)) return report_early_loss(rule_bends, *row, request, judge);
    judge.violated(rule_bends, row, [&] {
      return fmt::format("Across a clock change, partition {} is kept too long.",
                         in_quotes(partition_name(*row, request)));
    });
    return judge.lost(rule_bends, "");
  }

  // A cutoff that is within bounds must not have lost a margin that it has on other days.
  const auto row = row_safe_from_clock_changes(*steady.deleted, steady.request, zone);
  if (!row || *row >= run.deleted->oldest_kept) return;
  judge.violated(rule_bends, row, [&] {
    return fmt::format(
        "Across a clock change, partition {} is deleted, although on any other day rows of its age "
        "are kept.",
        in_quotes(partition_name(*row, request)));
  });
  judge.lost(rule_bends, lost::past_partition);
}

}  // namespace

Definition define::dst_consistency() {
  return {
      .name = "dst-consistency",
      .statement =
          "When clocks change the cutoff never moves back, and rows are kept as on any other day.",
      .kinds = {cutoff_moves_back, rule_bends},
      .checks = {cutoff_never_moves_back,
                 RetentionRelation{a_moment_earlier, earlier_cutoff_is_not_ahead},
                 RetentionRelation{without_clock_changes, rows_are_kept_as_on_any_other_day}}};
}

}  // namespace retsim
