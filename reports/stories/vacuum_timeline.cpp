#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/wording.hpp"
#include "reports/stories/vacuum.hpp"

namespace retsim {
namespace {

using VacuumFate = VacuumTimeline::Fate;

std::set<std::string> snapshots_on_branches(const TableMetadata& table) {
  std::map<std::string, std::optional<std::string>> parents;
  for (const Snapshot& snapshot : table.snapshots) parents[snapshot.id] = snapshot.parent;
  std::set<std::string> ids;
  for (const auto& [name, ref] : table.refs) {
    if (ref.type != RefType::branch) continue;
    std::optional<std::string> id = ref.snapshot;
    while (id && ids.insert(*id).second) id = parents[*id];
  }
  return ids;
}

VacuumTimeline::Item snapshot_item(const Snapshot& snapshot, bool is_on_branch,
                                   const VacuumRun& run) {
  const bool expires = run.effect.expired.contains(snapshot.id);
  const bool must_expire = run.must_finish() && !run.commit_may_fail() && run.is_due(snapshot);
  return {.name = snapshot.id,
          .at = snapshot.at,
          .fate = expires ? VacuumFate::removed : VacuumFate::kept,
          .is_wrong = expires ? run.kept.snapshots.contains(snapshot.id) : must_expire,
          .note = snapshot.unreadable ? "unreadable"
                  : is_on_branch      ? ""
                                      : "on no branch"};
}

std::string role_of(const KnownFile& file) {
  if (file.neighbour != nullptr) return "needed by table " + file.neighbour->name;
  if (file.tables_own) return "the table's metadata";
  if (file.in_backup) return "in the backup";
  if (file.marked) return "marked for the backup";
  if (file.needed_by.size() > 1) return "needed by " + count_of(file.needed_by.size(), "snapshot");
  if (!file.needed_by.empty()) return "needed by " + file.needed_by.front()->id;
  if (!file.inside) return "outside the table";
  if (file.hidden) return "hidden";
  return file.has_known_age() ? "unreferenced" : "of unknown age";
}

bool has_wrong_fate(const KnownFile& file, VacuumFate fate, const VacuumRun& run) {
  if (fate == VacuumFate::kept) return run.must_finish() && file.is_due_orphan(run.lenient_terms);
  return run.is_forbidden() || !run.may_remove(file) || file.marked != (fate == VacuumFate::moved);
}

VacuumTimeline::Item file_item(const std::string& key, const KnownFile& file,
                               const VacuumRun& run) {
  const VacuumFate fate = run.effect.moved.contains(key)  ? VacuumFate::moved
                          : run.effect.gone.contains(key) ? VacuumFate::removed
                                                          : VacuumFate::kept;
  const std::string& path = file.listed != nullptr ? file.listed->path : run.effect.gone.at(key);
  return {.name = relative_path(path, run.request.table.location),
          .at = file.has_known_age() ? file.listed->modified_at : std::nullopt,
          .fate = fate,
          .is_wrong = has_wrong_fate(file, fate, run),
          .note = role_of(file)};
}

}  // namespace

VacuumTimeline vacuum_timeline(const VacuumRun& run) {
  VacuumTimeline timeline{.now = run.request.now, .orphan_cutoff = run.terms.orphan_cutoff};
  if (const auto& history = run.terms.history) {
    timeline.expiry_cutoff = history->cutoff;
    if (history->loose_cutoff != history->cutoff) timeline.staged_cutoff = history->loose_cutoff;
  }
  const std::set<std::string> on_branches = snapshots_on_branches(run.request.table);
  auto refs = refs_by_snapshot(run.request.table, run.effect.removed_refs);
  for (const Snapshot& snapshot : run.request.table.snapshots) {
    timeline.snapshots.push_back(snapshot_item(snapshot, on_branches.contains(snapshot.id), run));
    timeline.snapshots.back().refs = refs[snapshot.id];
  }
  for (const auto& [key, file] : run.files) {
    if (file.listed == nullptr && !run.effect.gone.contains(key)) continue;
    timeline.files.push_back(file_item(key, file, run));
  }
  return timeline;
}

}  // namespace retsim
