#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

constexpr ViolationKind orphan_left{"an orphan past its grace was left"};
constexpr ViolationKind freed_file_left{"a file of an expired snapshot was left"};
constexpr ViolationKind snapshot_left{"a snapshot past its cutoff was left"};
constexpr ViolationKind refused_without_cause{"a run was refused without cause"};

void report_left(const VacuumRun& run, ViolationKind kind, const std::string& what, Judge& judge) {
  judge.violated(run.effect.error ? refused_without_cause : kind, run.left_behind_text(what));
}

// Whether only snapshots that have expired needed the file, and nothing is a reason to keep it.
bool is_freed(const KnownFile& file, const VacuumRun& run) {
  const bool is_surely_the_tables = file.listed != nullptr && file.inside && !file.hidden &&
                                    !file.doubtful && !file.tables_own && file.neighbour == nullptr;
  const bool is_old =
      file.has_known_age() && file.listed->modified_at < run.request.now - 2 * caution_slack;
  return run.terms.history && run.terms.history->frees_files && is_surely_the_tables &&
         (is_old || !run.input.allows_caution) &&
         !std::ranges::all_of(file.needed_by, &Snapshot::unreadable) &&
         run.remaining_user(file) == nullptr;
}

// Out of quota, orphans are the concern of frees-space-out-of-quota.
void due_files_go(const VacuumRun& run, Judge& judge) {
  if (!run.must_finish()) return;
  judge.tested();
  for (const auto& [key, file] : run.files) {
    if (run.effect.gone.contains(key)) continue;
    if (!run.request.out_of_quota && file.is_due_orphan(run.lenient_terms)) {
      report_left(run, orphan_left, run.orphan_text(file), judge);
    } else if (is_freed(file, run)) {
      report_left(run, freed_file_left,
                  fmt::format("The file {} is still there, though only expired snapshots need it",
                              run.file_name(file.listed->path)),
                  judge);
    }
  }
}

void due_snapshots_expire(const VacuumRun& run, Judge& judge) {
  const bool keeps_all = run.terms.history && run.terms.history->cutoff < start_of_year_1;
  if (!run.must_finish() || run.commit_may_fail() || keeps_all) return;
  for (const Snapshot& snapshot : run.request.table.snapshots) {
    if (!run.is_due(snapshot) || run.effect.expired.contains(snapshot.id)) continue;
    return report_left(run, snapshot_left,
                       fmt::format("Snapshot {} is still there at the age of {}",
                                   in_quotes(snapshot.id), run.age_text(snapshot.at)),
                       judge);
  }
}

}  // namespace

Definition define::garbage_collected() {
  return {.name = "garbage-collected",
          .harm = Harm::stall,
          .statement =
              "Once faults stop, what is past its cutoff goes, unless a stated rule or doubt keeps "
              "it.",
          .kinds = {orphan_left, freed_file_left, snapshot_left, refused_without_cause},
          .checks = {due_files_go, due_snapshots_expire}};
}

}  // namespace retsim
