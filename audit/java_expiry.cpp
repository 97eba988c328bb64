#include "audit/java_expiry.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::audit {
namespace {

// Releases 1.x of Iceberg Java, by minor version. Both ends are included.
struct ReleaseRange {
  std::int64_t first = 0;
  std::int64_t last = INT64_MAX;
};

// 1.10 changed when cleanup is incremental. The fix for shared Puffin files came after 1.12.
constexpr std::int64_t last_selecting_by_ref_count = 9;
constexpr std::int64_t last_deleting_shared_puffin = 12;
constexpr std::string_view latest_release = "1.12.0";

struct JavaDeletion {
  ReleaseRange releases;
  std::string_view cause;
};

using JavaDeletions = std::map<std::string_view, JavaDeletion>;  // By path.
using SnapshotIds = absl::flat_hash_set<std::string_view>;

// The files that RemoveSnapshots deletes without checking whether they are reachable.
class JavaCleanup {
 public:
  JavaCleanup(const Table& table, const Expiry& expiry)
      : table_(table), metadata_(table.state.table), expiry_(expiry) {
    for (std::size_t index = 0; index < metadata_.snapshots.size(); ++index) {
      const std::string& id = metadata_.snapshots[index].id;
      indexes_.emplace(id, index);
      (expiry.snapshots[index].expires() ? expired_ : remaining_).insert(id);
    }
    std::optional<std::string_view> id = current_snapshot(table).id;
    while (id && indexes_.contains(*id) && ancestors_.insert(*id).second) {
      const std::size_t index = indexes_.at(*id);
      const std::string& source_id = table.snapshot_lineage[index].cherry_picked_from;
      if (!source_id.empty()) cherry_picked_.insert(source_id);
      id = metadata_.snapshots[index].parent;
    }
  }

  JavaDeletions list_deletions() && {
    for (std::size_t index = 0; index < metadata_.snapshots.size(); ++index) {
      if (!expiry_.snapshots[index].expires() || !table_.snapshot_lineage[index].has_manifest_list)
        continue;
      deletions_[metadata_.snapshots[index].files[0]] = {
          {}, "it is also the manifest list of an expired snapshot"};
    }
    if (const auto releases = find_incremental_releases()) clean_incrementally(*releases);
    return std::move(deletions_);
  }

 private:
  // Since 1.10, cleanup is incremental only if main's ancestry holds every snapshot, both before
  // and after expiry. Earlier releases ask only that one ref remains.
  [[nodiscard]] std::optional<ReleaseRange> find_incremental_releases() const {
    if (ancestors_.empty()) return {};
    std::size_t ancestor_count = 0;  // After expiry.
    for (std::optional<std::string_view> id = current_snapshot(table_).id;
         id && remaining_.contains(*id) && ancestor_count < remaining_.size(); ++ancestor_count) {
      id = metadata_.snapshots[indexes_.at(*id)].parent;
    }
    const bool is_linear =
        ancestors_.size() == metadata_.snapshots.size() && ancestor_count == remaining_.size();
    const bool has_one_ref = metadata_.refs.size() - expiry_.removed_refs.size() == 1;
    if (!is_linear && !has_one_ref) return {};
    return ReleaseRange{has_one_ref ? 0 : last_selecting_by_ref_count + 1,
                        is_linear ? INT64_MAX : last_selecting_by_ref_count};
  }

  [[nodiscard]] bool is_skipped_as_cherry_pick(std::size_t index) const {
    const std::string_view source_id = table_.snapshot_lineage[index].cherry_picked_from;
    return cherry_picked_.contains(metadata_.snapshots[index].id) ||
           ancestors_.contains(source_id) || cherry_picked_.contains(source_id);
  }

  void clean_incrementally(ReleaseRange releases) {
    std::vector<bool> is_remaining(metadata_.manifests.size());
    std::vector<bool> is_expired(metadata_.manifests.size());
    for (std::size_t index = 0; index < metadata_.snapshots.size(); ++index) {
      const bool expires = expiry_.snapshots[index].expires();
      if (expires && is_skipped_as_cherry_pick(index)) continue;
      for (const std::uint32_t manifest : metadata_.snapshots[index].manifests)
        (expires ? is_expired : is_remaining)[manifest] = true;
    }
    for (std::size_t index = 0; index < metadata_.manifests.size(); ++index) {
      const ManifestChanges& changes = table_.manifest_changes[index];
      const std::string_view writer_id = changes.snapshot_id;
      const bool is_from_ancestor = ancestors_.contains(writer_id);
      if (is_remaining[index]) {
        if (!remaining_.contains(writer_id) &&
            (is_from_ancestor || cherry_picked_.contains(writer_id))) {
          delete_removed_files(changes, releases);
        }
      } else if (is_expired[index] && is_from_ancestor) {
        delete_removed_files(changes, releases);
      } else if (is_expired[index] && expired_.contains(writer_id)) {
        for (const std::uint32_t file : changes.added_files) {
          deletions_[metadata_.pool[file]] = {
              releases, "an expired snapshot that is not an ancestor of main added it"};
        }
      }
    }
  }

  void delete_removed_files(const ManifestChanges& changes, ReleaseRange releases) {
    for (const DeletedEntry& entry : changes.deleted_entries) {
      if (remaining_.contains(entry.snapshot_id)) continue;
      JavaDeletion deletion{releases, "an expired snapshot marked it as deleted"};
      if (entry.is_puffin) {
        deletion = {{releases.first, std::min(releases.last, last_deleting_shared_puffin)},
                    "an expired snapshot replaced one of its deletion vectors"};
      }
      deletions_[entry.path] = deletion;
    }
  }

  const Table& table_;
  const TableMetadata& metadata_;
  const Expiry& expiry_;
  absl::flat_hash_map<std::string_view, std::size_t> indexes_;  // By snapshot id.
  SnapshotIds expired_;
  SnapshotIds remaining_;
  SnapshotIds ancestors_;      // Of main, before expiry.
  SnapshotIds cherry_picked_;  // Into those ancestors.
  JavaDeletions deletions_;
};

std::string describe_releases(ReleaseRange releases) {
  if (releases.last == last_selecting_by_ref_count) return "1.9.2 and earlier";
  if (releases.first == 0) return fmt::format("{} and earlier", latest_release);
  return fmt::format("1.{}.0 to {}", releases.first, latest_release);
}

}  // namespace

void check_java_expiry(const Table& table, const VacuumOutcome& outcome, Findings& findings) {
  const TableMetadata& metadata = table.state.table;
  const std::vector<SnapshotFate>& fates = outcome.expiry.snapshots;
  if (!table.needs_manifest_changes() || std::ranges::none_of(fates, &SnapshotFate::expires))
    return;

  JavaDeletions deletions = JavaCleanup{table, outcome.expiry}.list_deletions();
  auto paths = deletions | std::views::keys | std::ranges::to<std::vector>();
  const auto is_remaining = fates | std::views::transform(std::not_fn(&SnapshotFate::expires)) |
                            std::ranges::to<std::vector>();
  static const VacuumRules reference;
  for (const auto path : files_not_needed(reference, std::move(paths), metadata, is_remaining))
    deletions.erase(path);

  for (const auto& [full_path, deletion] : deletions) {
    const std::string path = path_within(metadata.location, full_path);
    const std::string reason = fmt::format(
        "a remaining snapshot needs it, but Table.expireSnapshots() of Iceberg Java {} deletes it, "
        "because {}",
        describe_releases(deletion.releases), deletion.cause);
    if (!table.iceberg) {
      findings.doubts.push_back(
          {path, reason + ". Spark's procedure keeps it. Say which one runs with --iceberg spark "
                          "or --iceberg VERSION."});
    } else if (deletion.releases.first <= table.iceberg->java_minor_version &&
               table.iceberg->java_minor_version <= deletion.releases.last) {
      findings.losses.push_back({"file", path, {}, reason});
    }
  }
}

IcebergImplementation parse_iceberg_implementation(const std::string& text) {
  if (equal_ignoring_case(text, "spark")) return {.is_spark = true};
  const std::vector<std::string_view> parts = split(text, '.');
  const auto is_number = [](std::string_view part) { return parse_integer(part) >= 0; };
  if (parts.size() < 2 || parts[0] != "1" || !std::ranges::all_of(parts, is_number)) {
    throw Error{fmt::format("{} is neither 'spark' nor a 1.x release of Iceberg Java, such as {}.",
                            in_quotes(text), latest_release)};
  }
  return {.java_minor_version = parse_integer(parts[1]).value_or(0)};
}

}  // namespace retsim::audit
