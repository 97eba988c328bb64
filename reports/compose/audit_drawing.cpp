#include "reports/compose/audit_drawing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"

namespace retsim::reports {
namespace {

constexpr std::size_t most_drawn_singly = 2;

using LostNames = std::set<std::string_view>;

LostNames lost_names(const audit::Findings& findings, std::string_view kind) {
  LostNames names;
  for (const audit::Loss& loss : findings.losses) {
    if (loss.kind == kind) names.insert(loss.name);
  }
  return names;
}

void add_file_items(const std::vector<audit::FileFate>& files, VacuumTimeline::Fate fate,
                    const LostNames& lost, VacuumTimeline& timeline) {
  std::map<std::pair<bool, std::string_view>, std::vector<const audit::FileFate*>> groups;
  for (const audit::FileFate& file : files) {
    groups[{lost.contains(file.path), file.reason}].push_back(&file);
  }
  for (const auto& entry : groups) {
    const std::vector<const audit::FileFate*>& group = entry.second;
    const auto add = [&](const audit::FileFate& file, std::string name) {
      timeline.files.push_back({.name = std::move(name),
                                .at = file.modified_at,
                                .fate = fate,
                                .is_wrong = entry.first.first,
                                .note = file.reason});
    };
    if (group.size() <= most_drawn_singly) {
      for (const audit::FileFate* file : group) add(*file, file->path);
      continue;
    }
    const audit::FileFate& newest =
        **std::ranges::max_element(group, {}, &audit::FileFate::modified_at);
    add(newest, count_of(group.size(), "file") + (newest.modified_at ? ", at least this old" : ""));
  }
}

}  // namespace

VacuumTimeline vacuum_timeline_of(const audit::Findings& findings) {
  using enum VacuumTimeline::Fate;
  const audit::VacuumFindings& vacuum = findings.vacuum;
  VacuumTimeline timeline{.now = findings.now,
                          .expiry_cutoff = vacuum.expiry_cutoff,
                          .orphan_cutoff = vacuum.orphan_cutoff};
  const LostNames lost_snapshots = lost_names(findings, "snapshot");
  for (const audit::SnapshotFinding& snapshot : vacuum.snapshots) {
    timeline.snapshots.push_back({.name = snapshot.id,
                                  .at = snapshot.at,
                                  .fate = snapshot.expires ? removed : kept,
                                  .is_wrong = lost_snapshots.contains(snapshot.id),
                                  .refs = snapshot.refs});
  }
  const LostNames lost_files = lost_names(findings, "file");
  add_file_items(vacuum.orphans, removed, lost_files, timeline);
  add_file_items(vacuum.expired_files, removed, lost_files, timeline);
  add_file_items(vacuum.moved, moved, lost_files, timeline);
  add_file_items(vacuum.spared, kept, lost_files, timeline);
  return timeline;
}

}  // namespace retsim::reports
