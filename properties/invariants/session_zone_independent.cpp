#include <fmt/core.h>

#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

constexpr ViolationKind session_changes_retention{
    "the session's zone changes what retention selects"};
constexpr ViolationKind session_changes_vacuum{"the session's zone changed what VACUUM removed"};

std::vector<RetentionRequest> retention_in_utc_session(const RetentionRequest& run) {
  if (run.session_zone.is_always_utc()) return {};
  RetentionRequest in_utc = run;
  in_utc.session_zone = Zone::named("UTC");
  return {in_utc};
}

void retention_selects_as_in_utc(const RetentionRun& run, const RetentionRun& in_utc,
                                 Judge& judge) {
  judge.tested();
  if (run.selects_like(in_utc)) return;
  judge.violated(
      session_changes_retention,
      fmt::format("A session in {} gives {}; one in UTC gives {}.", run.request.session_zone.id(),
                  differing_part(run, in_utc), differing_part(in_utc, run)));
}

std::optional<VacuumRequest> vacuum_in_utc_session(const VacuumInput& input) {
  if (input.request.session_zone == Zone{}) return {};
  VacuumRequest in_utc = input.request;
  in_utc.session_zone = Zone{};
  return in_utc;
}

void vacuum_removes_as_in_utc(const VacuumRun& run, const VacuumRequest& /*follow_up*/,
                              const VacuumEffect& in_utc, Judge& judge) {
  judge.tested();
  const std::string more = run.effect.beyond(in_utc);
  const std::string less = in_utc.beyond(run.effect);
  if (more.empty() && less.empty()) return;
  if (!less.empty()) {  // What only this zone leaves behind is the same fault, not a second one.
    judge.withdraw(Invariant::garbage_collected);
    judge.withdraw(Invariant::frees_space_out_of_quota);
  }
  const std::string& zone = run.request.session_zone.id();
  judge.violated(
      session_changes_vacuum,
      more.empty()
          ? fmt::format("A session in {} keeps {}, which a session in UTC removes.", zone, less)
          : fmt::format("A session in {} removes {}, which a session in UTC keeps.", zone, more));
}

}  // namespace

Definition define::session_zone_independent() {
  return {.name = "session-zone-independent",
          .statement = "The session's time zone changes no outcome.",
          .kinds = {session_changes_retention, session_changes_vacuum},
          .checks = {RetentionRelation{retention_in_utc_session, retention_selects_as_in_utc},
                     VacuumRelation{vacuum_in_utc_session, vacuum_removes_as_in_utc}}};
}

}  // namespace retsim
