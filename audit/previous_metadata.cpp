#include "audit/previous_metadata.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "audit/files.hpp"
#include "base/text.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim::audit {
namespace {

// Expiry deletes files only after its commit, so a file that only `previous` lacks shows that the
// commit was accepted. `findings` are those of the newest metadata file.
bool is_superseded(const Table& previous, const Findings& findings) {
  if (std::ranges::any_of(previous.state.table.snapshots, &Snapshot::unreadable)) return true;
  const Missing missing = missing_files(previous);
  return (missing.breaks_a_snapshot && !findings.is_damaged) ||
         (!missing.outside.empty() && findings.doubts.empty());
}

// The data and delete files of the snapshots that do not expire.
std::vector<std::string_view> list_retained_files(const Table& table, const Findings& findings) {
  const TableMetadata& metadata = table.state.table;
  absl::flat_hash_set<std::string_view> expired_ids;
  for (const SnapshotFinding& snapshot : findings.vacuum.snapshots) {
    if (snapshot.expires) expired_ids.insert(snapshot.id);
  }
  std::vector<bool> is_visited(metadata.manifests.size());
  std::vector<std::string_view> paths;
  for (const Snapshot& snapshot : metadata.snapshots) {
    if (expired_ids.contains(snapshot.id)) continue;
    for (const std::uint32_t manifest : snapshot.manifests) {
      if (is_visited[manifest]) continue;
      is_visited[manifest] = true;
      for (const std::uint32_t file : metadata.manifests[manifest].pooled)
        paths.emplace_back(metadata.pool[file]);
    }
  }
  return paths;
}

std::vector<std::string_view> find_disputed_files(const Table& previous,
                                                  const Findings& previous_findings,
                                                  const Findings& findings) {
  const PathSet retained{list_retained_files(previous, previous_findings)};
  const VacuumFindings& vacuum = findings.vacuum;
  std::vector<std::string_view> paths;
  for (const auto* files :
       {&vacuum.orphans, &vacuum.expired_files, &vacuum.moved, &vacuum.future_orphans}) {
    for (const FileFate& file : *files) {
      if (!retained.like(absolute_path(file.path, findings.location)).empty())
        paths.emplace_back(file.path);
    }
  }
  return paths;
}

// So that nobody acts on a list that may hold live files.
void withdraw_removals(Findings& findings, const std::string& reason) {
  VacuumFindings& vacuum = findings.vacuum;
  for (FileFate& file : vacuum.orphans) {
    file.reason = reason_of(OrphanVerdict::keep_in_doubt);
    vacuum.spared.push_back(std::move(file));
  }
  sort_by_path(vacuum.spared);
  for (auto* files : {&vacuum.orphans, &vacuum.expired_files, &vacuum.moved, &vacuum.future_orphans,
                      &vacuum.possible_orphans}) {
    files->clear();
  }
  for (SnapshotFinding& snapshot : vacuum.snapshots) {
    if (std::exchange(snapshot.expires, false)) snapshot.reason = reason_of(SnapshotFate{});
  }
  vacuum.removed_refs.clear();
  vacuum.refusal = fmt::format("{}: {}", findings.metadata_file, reason);
  vacuum.stopped_runners = findings.runners;
}

}  // namespace

void compare_with_previous_metadata(const Table& previous, const Findings& previous_findings,
                                    Findings& findings) {
  const auto disputed = find_disputed_files(previous, previous_findings, findings);
  const bool changes_verdict =
      safety_of(findings) == Safety::safe && safety_of(previous_findings) != Safety::safe;
  if ((disputed.empty() && !changes_verdict) || is_superseded(previous, findings)) return;

  std::string consequence;
  if (!disputed.empty()) {
    consequence = fmt::format("the table still needs {} that would be removed, such as {}",
                              count_of(disputed.size(), "file"), printable(disputed[0]));
  } else {
    consequence = safety_of(previous_findings) == Safety::unsafe ? "the verdict is UNSAFE"
                                                                 : "the verdict is UNKNOWN";
  }
  const std::string cause = fmt::format(
      "only the catalog knows whether this commit was accepted. If {} is still current, {}. Name "
      "the metadata file that the catalog points at, and add --current.",
      printable(previous_findings.metadata_file), consequence);
  findings.doubts.push_back({findings.metadata_file, cause, !disputed.empty()});
  std::ranges::sort(findings.doubts);
  if (!disputed.empty()) withdraw_removals(findings, cause);
}

}  // namespace retsim::audit
