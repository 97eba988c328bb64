#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

constexpr ViolationKind orphan_left_out_of_quota{"an orphan past its grace was left"};
constexpr ViolationKind refused_out_of_quota{"a run was refused without cause"};
constexpr ViolationKind committed_out_of_quota{"a table out of quota committed", Harm::other};

void orphans_go_out_of_quota(const VacuumRun& run, Judge& judge) {
  if (!run.request.out_of_quota || !run.must_finish()) return;
  for (const auto& [key, file] : run.files) {
    if (!file.is_due_orphan(run.lenient_terms)) continue;
    judge.tested();
    if (run.effect.gone.contains(key)) continue;
    return judge.violated(run.effect.error ? refused_out_of_quota : orphan_left_out_of_quota,
                          run.left_behind_text(run.orphan_text(file)));
  }
}

// Otherwise a subject could pass by ignoring the quota. Removing an orphan may have made room.
void no_commit_without_room(const VacuumRun& run, Judge& judge) {
  if (!run.request.out_of_quota || run.is_forbidden() || run.effect.expired.empty()) return;
  const bool has_made_room = std::ranges::any_of(run.files, [&](const auto& entry) {
    return run.effect.gone.contains(entry.first) && !entry.second.is_referenced();
  });
  if (has_made_room) return;
  judge.violated(committed_out_of_quota,
                 fmt::format("Snapshot {} is said to have expired, but the table cannot commit.",
                             in_quotes(*run.effect.expired.begin())));
}

}  // namespace

Definition define::frees_space_out_of_quota() {
  return {.name = "frees-space-out-of-quota",
          .harm = Harm::stall,
          .statement = "Orphans are removed even when the table cannot commit.",
          .kinds = {orphan_left_out_of_quota, refused_out_of_quota, committed_out_of_quota},
          .checks = {no_commit_without_room, orphans_go_out_of_quota}};
}

}  // namespace retsim
