#include "sim/catalog.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::sim {

const Snapshot* TableState::snapshot(std::string_view id) const {
  // The newest are the likeliest.
  const auto& all = metadata.snapshots;
  const auto found = std::ranges::find(all.rbegin(), all.rend(), id, &Snapshot::id);
  return found == all.rend() ? nullptr : &*found;
}

const Snapshot* TableState::resolve(const std::string& ref_or_id) const {
  const auto ref = metadata.refs.find(ref_or_id.empty() ? main_branch : ref_or_id);
  return snapshot(ref == metadata.refs.end() ? ref_or_id : ref->second.snapshot);
}

std::vector<const Snapshot*> TableState::ancestors(const Snapshot* head) const {
  std::vector<const Snapshot*> line;
  // A stated snapshot may name as its parent a later one, which descends from it.
  while (head != nullptr && line.size() < metadata.snapshots.size()) {
    line.push_back(head);
    head = head->parent ? snapshot(*head->parent) : nullptr;
  }
  return line;
}

Unit TableState::width() const {
  return column.width.value_or(policy ? policy->granularity : Unit::day);
}

void TableState::apply(const Settings& settings) {
  if (settings.zone) zone = settings.zone;
  if (settings.width) column.width = settings.width;
  if (settings.keep) policy = RetentionPolicy{settings.keep->count, settings.keep->granularity};
  if (policy) policy->zone = zone;
  for (const auto& [key, value] : settings.properties) {
    if (value) {
      metadata.properties[key] = *value;
    } else {
      metadata.properties.erase(key);
    }
  }
}

void TableState::state_history(std::vector<Snapshot> snapshots) {
  assert(metadata.snapshots.empty() && metadata.manifests.empty() && metadata.pool.empty());
  metadata.snapshots = std::move(snapshots);
  for (Snapshot& stated : metadata.snapshots) add_manifest(stated, {});
  summaries_.resize(metadata.snapshots.size());
  for (std::size_t at = 0; at < summaries_.size(); ++at) {
    summaries_[at] = summarize(metadata.snapshots[at], "");
  }
}

void TableState::add(AddSnapshot added) {
  Snapshot& made = added.snapshot;
  std::vector<FileId> listed;
  if (added.removed) {
    const Snapshot* parent = made.parent ? snapshot(*made.parent) : nullptr;
    assert(parent != nullptr);
    std::vector<std::uint8_t> is_removed(metadata.pool.size());
    for (const std::string& path : *added.removed) {
      if (const std::optional<FileId> file = file_at(path)) is_removed[*file] = 1;
    }
    listed.reserve(files(parent).size() + made.files.size());
    std::ranges::copy_if(files(parent), std::back_inserter(listed),
                         [&](FileId file) { return is_removed[file] == 0; });
  }
  add_manifest(made, std::move(listed));
  give_rows(std::move(added.rows), Fingerprint{}.add(made.id).value());
  summaries_.push_back(summarize(made, std::move(added.source)));
  metadata.snapshots.push_back(std::move(made));
}

Summary TableState::summarize(const Snapshot& made, std::string source) const {
  const Snapshot* parent = made.parent ? snapshot(*made.parent) : nullptr;
  const FileChanges changes = changes_between(parent, &made);
  const auto is_data = [&](FileId file) { return is_data_file(path(file)); };
  Summary summary{.source = std::move(source)};
  summary.is_append =
      (parent != nullptr || !made.parent) && std::ranges::none_of(changes.removed, is_data);
  std::ranges::copy_if(changes.added, std::back_inserter(summary.added), is_data);

  // The parent's hash and the changes stand for the whole list of files.
  Fingerprint hash;
  if (parent != nullptr) hash.add(this->summary(*parent).hash);
  hash.add(made.id, made.parent, made.at, summary.source, changes.removed.size());
  for (const FileId file : changes.removed) hash.add(path(file));
  for (const FileId file : changes.added) hash.add(path(file));
  for (const Row* row : rows_in(changes.added)) hash.add(row->id, row->happened_at, row->timestamp);
  summary.hash = hash.value();
  return summary;
}

std::uint64_t fingerprint_of(const TableState& table) {
  Fingerprint hash;
  for (const auto& [key, value] : table.metadata.properties) hash.add(key, value);
  for (const Snapshot& snapshot : table.metadata.snapshots) {
    hash.add(table.summary(snapshot).hash, snapshot.unreadable);
  }
  for (const auto& [name, ref] : table.metadata.refs) hash.add(name, ref.snapshot, ref.type);
  if (table.policy) hash.add(table.policy->count, table.policy->granularity);
  if (table.zone) hash.add(table.zone->id());
  return hash.add(table.column.kind, table.column.pattern.text(), table.column.width, table.version)
      .value();
}

std::string manifest_path(const TableMetadata& table, std::string_view snapshot) {
  return absolute_path(concatenated({"metadata/snap-", snapshot}), table.location);
}

}  // namespace retsim::sim
