#include "sim/commit.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::sim {
namespace {

// Each snapshot lists all of its files, so the cost of a table is their product.
constexpr std::size_t max_file_entries = 2'000'000;

using Names = absl::flat_hash_set<std::string_view>;

std::string why_unmet(const TableState& table, const Requirement& required) {
  const std::optional<std::string> actual = unchanged_ref(table, required.ref).snapshot;
  if (actual == required.snapshot) return "";
  if (!actual) return fmt::format("ref {} is gone", required.ref);
  if (!required.snapshot) return fmt::format("ref {} has been created", required.ref);
  return fmt::format("ref {} has moved from {} to {}", required.ref, *required.snapshot, *actual);
}

// Each update is checked against what the earlier ones leave.
std::string why_invalid(const TableState& table, const std::vector<Update>& updates) {
  Names ids;
  for (const Snapshot& snapshot : table.metadata.snapshots) ids.insert(snapshot.id);
  for (const Update& update : updates) {
    if (const auto* add = std::get_if<AddSnapshot>(&update)) {
      const std::string& id = add->snapshot.id;
      if (!ids.insert(id).second) return fmt::format("snapshot {} exists already", id);
    } else if (const auto* remove = std::get_if<RemoveSnapshots>(&update)) {
      for (const std::string& id : remove->ids) ids.erase(id);
    } else if (const auto* set = std::get_if<SetRef>(&update)) {
      const Ref& ref = set->ref;
      if (!ids.contains(ref.snapshot)) return fmt::format("there is no snapshot {}", ref.snapshot);
      if (set->name == main_branch && ref.type == RefType::tag) return "main cannot be a tag";
    }
  }
  return "";
}

struct Updater {
  void operator()(AddSnapshot& add) const {
    table.add(std::move(add));
    const std::vector<Snapshot>& snapshots = table.metadata.snapshots;
    if (table.files(&snapshots.back()).size() * (snapshots.size() - 1) > max_file_entries) {
      throw Error{"a table's snapshots list more than " + count_of(max_file_entries, "file") +
                  " between them. Write less often, or let retention and VACUUM run."};
    }
  }

  void operator()(SetRef& set) const { table.metadata.refs[set.name] = std::move(set.ref); }

  void operator()(const RemoveRef& remove) const { table.metadata.refs.erase(remove.name); }

  void operator()(RemoveSnapshots& remove) const {
    std::ranges::sort(remove.ids);
    const auto goes = [&](const std::string& id) {
      return std::ranges::binary_search(remove.ids, id);
    };
    std::vector<Snapshot> remaining;
    remaining.reserve(table.metadata.snapshots.size());
    for (Snapshot& snapshot : table.metadata.snapshots) {
      (goes(snapshot.id) ? applied.removed : remaining).push_back(std::move(snapshot));
    }
    table.metadata.snapshots = std::move(remaining);
    if (catalog != CatalogKind::rest) return;
    std::erase_if(table.metadata.refs,
                  [&](const auto& named) { return goes(named.second.snapshot); });
  }

  void operator()(const SetProperty& set) const {
    table.apply({.properties = {{set.key, set.value}}});
  }

  TableState& table;
  CatalogKind catalog;
  Applied& applied;
};

}  // namespace

CommitReply check_commit(const TableState& table, const CommitRequest& request) {
  for (const Requirement& required : request.requirements) {
    std::string why = why_unmet(table, required);
    if (!why.empty()) return {CommitReply::Status::conflict, std::move(why)};
  }
  std::string why = why_invalid(table, request.updates);
  if (!why.empty()) return {CommitReply::Status::invalid, std::move(why)};
  return {};
}

std::vector<std::string> refs_lost_by(const TableState& table, const CommitRequest& request) {
  Names snapshots;
  Names named;
  for (const Update& update : request.updates) {
    if (const auto* remove = std::get_if<RemoveSnapshots>(&update)) {
      snapshots.insert(remove->ids.begin(), remove->ids.end());
    }
    if (const auto* remove = std::get_if<RemoveRef>(&update)) named.insert(remove->name);
    if (const auto* set = std::get_if<SetRef>(&update)) named.insert(set->name);
  }
  std::vector<std::string> lost;
  for (const auto& [name, ref] : table.metadata.refs) {
    if (snapshots.contains(ref.snapshot) && !named.contains(name)) lost.push_back(name);
  }
  return lost;
}

const Snapshot* Applied::snapshot(const TableState& table, std::string_view id) const {
  const auto found = std::ranges::find(removed, id, &Snapshot::id);
  return found != removed.end() ? &*found : table.snapshot(id);
}

Applied apply_updates(TableState& table, std::vector<Update> updates, CatalogKind catalog) {
  Applied applied{.refs_before = table.metadata.refs};
  for (Update& update : updates) std::visit(Updater{table, catalog, applied}, update);
  table.rows = table.rows_in(table.files(table.resolve("")));
  return applied;
}

Requirement unchanged_ref(const TableState& table, const std::string& ref) {
  const auto found = table.metadata.refs.find(ref);
  if (found == table.metadata.refs.end()) return {ref};
  return {ref, found->second.snapshot};
}

SetRef moved_ref(const TableState& table, const std::string& ref, std::string snapshot) {
  const auto found = table.metadata.refs.find(ref);
  SetRef set{ref, found == table.metadata.refs.end() ? Ref{} : found->second};
  set.ref.snapshot = std::move(snapshot);
  return set;
}

const Snapshot* head_for(const TableState& table, const std::string& branch) {
  return table.resolve(table.metadata.refs.contains(branch) ? branch : "");
}

std::string free_id(const TableState& table, std::string name) {
  while (table.snapshot(name) != nullptr) name += "-again";
  return name;
}

CommitRequest request_for(const TableState& table, Change change) {
  assert(!change.id.empty() && table.snapshot(change.id) == nullptr);
  AddSnapshot add{{.id = change.id,
                   .at = std::chrono::floor<std::chrono::milliseconds>(change.at),
                   .files = std::move(change.added)},
                  std::move(change.rows),
                  std::move(change.source)};
  add.snapshot.files.push_back(manifest_path(table.metadata, change.id));
  if (const Snapshot* parent = head_for(table, change.branch)) {
    add.snapshot.parent = parent->id;
    // Iceberg refuses a snapshot that is much older than its parent; here none is older at all.
    add.snapshot.at = std::max(add.snapshot.at, parent->at);
    add.removed.emplace(std::move(change.removed))
        .push_back(manifest_path(table.metadata, parent->id));
  }

  CommitRequest request{change.purpose, {unchanged_ref(table, change.branch)}};
  if (!request.requirements[0].snapshot && change.branch != main_branch) {
    request.requirements.push_back(unchanged_ref(table, main_branch));
  }
  request.updates.reserve(2);
  request.updates.emplace_back(std::move(add));
  if (!change.staged) request.updates.emplace_back(moved_ref(table, change.branch, change.id));
  return request;
}

}  // namespace retsim::sim
