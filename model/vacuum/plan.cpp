#include "model/vacuum/plan.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "model/policies.hpp"
#include "model/vacuum/properties.hpp"
#include "model/vacuum/statement.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

using std::chrono::days;
using std::chrono::hours;

constexpr Duration shortest_grace = hours{24};
constexpr Duration iceberg_grace = days{3};
constexpr Duration iceberg_snapshot_age = days{5};
constexpr Duration job_grace = days{7};
constexpr Duration job_snapshot_age = days{3};
// About 270,000 years: more than any RETAIN, and safe to add to any instant.
constexpr Duration longest_age{8'500'000'000'000'000'000};

class Planner {
 public:
  Planner(const VacuumRules& rules, const VacuumRequest& request)
      : rules_(rules), request_(request), properties_(request.table.properties) {}

  [[nodiscard]] std::vector<Phase> phases() const {
    switch (request_.runner) {
      case Runner::command:
        return command();
      case Runner::expiry_job:
        return expiry_job();
      case Runner::orphan_job:
        return {orphan_job()};
      case Runner::expiry_call:
        return {expiry(through_sql(CutoffSource::older_than, request_.older_than),
                       request_.retain_last)};
      case Runner::orphan_call:
        return {
            with_grace_check(orphans(through_sql(CutoffSource::older_than, request_.older_than)))};
    }
    return {};
  }

 private:
  using Argument = std::optional<CutoffOrigin>;  // Absent if Iceberg's default applies.

  [[nodiscard]] std::vector<Phase> command() const {
    if (!rules_.has_command) throw Error{refusal::no_command};
    const VacuumStatement statement = parse_vacuum(request_.statement);
    if (!properties_.contains(property::table_id)) throw Error{refusal::not_openhouse()};
    if (request_.owner_opts_in) {
      rules_.admit_opt_in();
    } else {
      rules_.require_opt_in(properties_);
    }
    std::optional<Duration> retain;
    if (statement.retain_hours) retain = times(*statement.retain_hours, hours{1});
    std::vector<Phase> phases{command_expiry(retain)};
    if (statement.remove_orphans) phases.push_back(command_orphans(retain));
    rules_.order_phases(phases);
    return phases;
  }

  [[nodiscard]] Phase command_expiry(std::optional<Duration> retain) const {
    const HistoryLimits limits = retain ? HistoryLimits{retain} : rules_.history(properties_);
    const CutoffSource source = retain ? CutoffSource::retain : CutoffSource::history_policy;
    Phase phase = expiry(through_sql(source, ago(limits.age)), limits.retain_last);
    if (limits.loose_age) phase.loose_cutoff = earlier(request_.now, *limits.loose_age);
    return phase;
  }

  [[nodiscard]] Phase command_orphans(std::optional<Duration> retain) const {
    const auto grace = retain ? retain : rules_.grace(properties_, rules_.default_grace);
    const CutoffSource source = retain ? CutoffSource::retain : CutoffSource::table_grace;
    Phase phase = with_grace_check(orphans(through_sql(source, ago(grace))));
    if (const auto least = rules_.least_grace(properties_)) {
      phase.cutoff = std::min(phase.cutoff, request_.now - *least);
    }
    return phase;
  }

  [[nodiscard]] std::vector<Phase> expiry_job() const {
    require_job_enabled(property::expiry_job_disabled);
    if (property::is_replica(properties_)) throw Error{refusal::replica};
    const HistoryPolicy policy = read_history(property::text(properties_, policies_property));
    const Duration age = policy.max_age == 0
                             ? job_snapshot_age
                             : times(policy.max_age, average_length(policy.granularity));
    std::vector<Phase> phases{expiry(aged(CutoffSource::history_policy, age), {})};
    phases.back().deletes_files = false;
    if (policy.versions > 0) {
      Phase cap = phases.back();
      cap.cutoff = cap.loose_cutoff = request_.now;
      cap.retain_last = cap.only_above = policy.versions;
      phases.push_back(cap);
    }
    return phases;
  }

  [[nodiscard]] Phase orphan_job() const {
    require_job_enabled(property::orphan_job_disabled);
    Duration grace = std::max(request_.job_ttl.value_or(job_grace), shortest_grace);
    if (property::is_true(properties_, property::one_day_ttl)) grace = days{1};
    if (property::is_replica(properties_)) grace = std::max<Duration>(grace, days{3});
    Phase phase = orphans(aged(CutoffSource::job_grace, grace));
    phase.spares_old_metadata = true;
    return phase;
  }

  void require_job_enabled(const char* own_switch) const {
    for (const char* key : {property::maintenance_disabled, own_switch}) {
      if (property::is_true(properties_, key)) throw Error{refusal::job_disabled(key)};
    }
  }

  // Iceberg's remove_orphan_files.
  [[nodiscard]] Phase orphans(const Argument& cutoff) const {
    Phase phase = procedure(Phase::Kind::remove_orphans, cutoff, iceberg_grace);
    phase.spares_old_metadata = rules_.spares_old_metadata;
    return phase;
  }

  // Its SQL form refuses a short grace period. The job calls its Java form, which does not.
  [[nodiscard]] static Phase with_grace_check(Phase phase) {
    if (phase.refusal.empty() && phase.cutoff > phase.now - shortest_grace) {
      phase.refusal = refusal::grace_too_short(phase.cutoff);
    }
    return phase;
  }

  // Iceberg's expire_snapshots.
  [[nodiscard]] Phase expiry(const Argument& cutoff,
                             std::optional<std::int64_t> retain_last) const {
    const auto age_ms = number(property::max_snapshot_age);
    const Duration age =
        age_ms ? times(*age_ms, std::chrono::milliseconds{1}) : iceberg_snapshot_age;
    Phase phase = procedure(Phase::Kind::expire, cutoff, age);
    phase.loose_cutoff = phase.cutoff;
    phase.deletes_files = !rules_.expiry_leaves_files;
    phase.retain_last = retain_last.value_or(number(property::min_snapshots).value_or(1));
    phase.max_ref_age_ms = number(property::max_ref_age);
    for (const char* key :
         {property::max_snapshot_age, property::min_snapshots, property::max_ref_age}) {
      if (properties_.contains(key) && !number(key)) {
        phase.refusal = refusal::not_a_number(key, property::text(properties_, key));
      }
    }
    if (retain_last && *retain_last < 1) phase.refusal = refusal::retain_last_too_small;
    return phase;
  }

  [[nodiscard]] Phase procedure(Phase::Kind kind, const Argument& cutoff,
                                Duration default_age) const {
    const CutoffOrigin origin = cutoff.value_or(aged(CutoffSource::iceberg_default, default_age));
    Phase phase{.kind = kind,
                .now = request_.now,
                .cutoff = origin.received,
                .origin = origin,
                .honours_backup = rules_.honours_backup(request_.runner)};
    if (properties_.contains(property::gc_enabled) &&
        !property::is_true(properties_, property::gc_enabled)) {
      phase.refusal = refusal::gc_disabled();
    }
    return phase;
  }

  [[nodiscard]] std::optional<Instant> ago(std::optional<Duration> age) const {
    return age ? std::optional{earlier(request_.now, *age)} : std::nullopt;
  }

  [[nodiscard]] CutoffOrigin aged(CutoffSource source, Duration age) const {
    const Instant cutoff = earlier(request_.now, age);
    return {source, cutoff, cutoff};
  }

  [[nodiscard]] Argument through_sql(CutoffSource source, std::optional<Instant> cutoff) const {
    if (!cutoff) return {};
    return CutoffOrigin{source, *cutoff, rules_.pass_cutoff(*cutoff, request_.session_zone)};
  }

  [[nodiscard]] std::optional<std::int64_t> number(const char* key) const {
    return property::integer(properties_, key);
  }

  const VacuumRules& rules_;
  const VacuumRequest& request_;
  const TableProperties& properties_;
};

}  // namespace

std::vector<Phase> plan(const VacuumRules& rules, const VacuumRequest& request,
                        Derivation* derivation) {
  std::vector<Phase> phases = Planner{rules, request}.phases();
  assert(!phases.empty());
  if (derivation != nullptr) explain_plan(request, phases, *derivation);
  rules.refuse_early(phases);
  return phases;
}

Duration times(std::int64_t count, Duration unit) {
  assert(unit > Duration::zero());
  const std::int64_t most = longest_age / unit;
  return std::clamp(count, -most, most) * unit;
}

Instant earlier(Instant now, Duration age) {
  return now - std::clamp(age, -longest_age, longest_age);
}

}  // namespace retsim
