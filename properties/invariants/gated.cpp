#include <fmt/core.h>

#include "properties/invariants/judge/vacuum_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind forbidden_run_changed{"a run that must be refused changed the table"};
constexpr ViolationKind failed_after_changing{"a run failed after it had changed the table"};

void forbidden_run_changes_nothing(const VacuumRun& run, Judge& judge) {
  if (!run.is_forbidden()) return;
  judge.tested();
  if (!run.effect.changes_anything()) return;
  judge.violated(forbidden_run_changed, fmt::format("The run removed {}, though {}.",
                                                    run.effect.beyond({}), run.terms.forbidden));
}

// Only a commit's failure cannot be known beforehand.
void refusal_comes_before_any_change(const VacuumRun& run, Judge& judge) {
  if (run.is_forbidden() || !run.effect.error || run.commit_may_fail()) return;
  judge.tested();
  if (!run.effect.changes_anything()) return;
  judge.violated(failed_after_changing,
                 fmt::format("The run removed {}, and only then failed: {}", run.effect.beyond({}),
                             printable(*run.effect.error)));
}

// A snapshot that a ref points at is the concern of snapshots-readable.
void forbidden_run_expires_nothing(const ExpiryCommit& commit, Judge& judge) {
  if (commit.terms.forbidden.empty()) return;
  for (const std::string& snapshot : commit.entry.snapshots) {
    if (commit.ref_at(snapshot) != nullptr) continue;
    return judge.violated(forbidden_run_changed,
                          fmt::format("Snapshot {} was expired, though {}.", in_quotes(snapshot),
                                      commit.terms.forbidden));
  }
}

void forbidden_run_removes_no_orphan(const OrphanRemoval& removal, Judge& judge) {
  if (removal.terms.forbidden.empty()) return;
  judge.violated(forbidden_run_changed,
                 fmt::format("The file {} was removed, though {}.",
                             removal.file_name(removal.entry.file.path), removal.terms.forbidden));
}

}  // namespace

Definition define::gated() {
  return {.name = "gated",
          .statement = "A command that must be refused is, and changes nothing.",
          .kinds = {forbidden_run_changed, failed_after_changing},
          .checks = {forbidden_run_changes_nothing, refusal_comes_before_any_change,
                     forbidden_run_expires_nothing, forbidden_run_removes_no_orphan}};
}

}  // namespace retsim
