#include "audit/iceberg/manifests.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>

#include "audit/iceberg/manifest_checks.hpp"
#include "audit/iceberg/manifest_files.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"

namespace retsim::iceberg {
namespace {

// A file that cannot be read goes to `fail`, and the rest are still read.
template <typename Read, typename Merge, typename Fail>
void read_in_order(std::size_t count, Read read, Merge merge, Fail fail) {
  struct Item {
    decltype(read(0)) value;
    std::string error;
  };
  const auto load = [&](std::size_t index) {
    try {
      return Item{read(index)};
    } catch (const Error& error) {
      return Item{{}, error.what()};
    }
  };
  parallel::in_order(count, load, [&](std::size_t index, Item&& item) {
    item.error.empty() ? merge(index, std::move(item.value)) : fail(index, item.error);
  });
}

// The paths of all manifests, each once. Adding is the one step that cannot run on all cores, so
// the hashes come ready-made, and growing the table reads no path again.
class PathPool {
 public:
  void expect(std::size_t hash) const { keys_.prefetch(Key{hash}); }

  // Its index, and whether it is new.
  std::pair<std::uint32_t, bool> add(std::string path, std::size_t hash) {
    const auto index = static_cast<std::uint32_t>(paths_.size());
    paths_.push_back(std::move(path));
    const auto [key, is_new] = keys_.insert({hash, index});
    if (!is_new) paths_.pop_back();
    return {key->index, is_new};
  }

  std::vector<std::string> paths() && { return std::move(paths_); }

 private:
  struct Key {
    std::size_t hash = 0;
    std::uint32_t index = 0;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const { return key.hash; }
  };
  struct Equal {
    const std::vector<std::string>* paths = nullptr;
    bool operator()(const Key& left, const Key& right) const {
      return left.hash == right.hash && (*paths)[left.index] == (*paths)[right.index];
    }
  };

  std::vector<std::string> paths_;
  absl::flat_hash_set<Key, Hash, Equal> keys_{0, Hash{}, Equal{&paths_}};
};

class Loader {
 public:
  Loader(const LocalCopy& copy, Metadata& metadata, const Progress& progress)
      : copy_(copy), sources_(metadata.sources), table_(metadata.table), progress_(progress) {}

  void read_lists() {
    std::vector<std::size_t>
        last_listed_by;  // So that a list which repeats a manifest adds no work.
    read_in_order(
        sources_.size(), [&](std::size_t index) { return refs_of(sources_[index]); },
        [&](std::size_t index, const std::vector<ManifestRef>& refs) {
          std::vector<std::uint32_t>& manifests = metadata_.snapshots[index].manifests;
          manifests.reserve(refs.size());
          for (const ManifestRef& ref : refs) {
            const std::uint32_t manifest = manifest_index(ref);
            checker_.add_list_entry(manifest, ref);
            last_listed_by.resize(refs_.size(), SIZE_MAX);
            if (std::exchange(last_listed_by[manifest], index) != index) {
              manifests.push_back(manifest);
            } else {
              checker_.add_repeated_manifest(index, manifest);
            }
          }
          progress_(index + 1, sources_.size() + refs_.size());
        },
        [&](std::size_t index, const std::string& error) {
          metadata_.snapshots[index].unreadable = true;
          table_.doubts.push_back({sources_[index].manifest_list, error});
        });
  }

  void read_entries() {
    metadata_.manifests.reserve(refs_.size());
    for (const ManifestRef& ref : refs_) metadata_.manifests.push_back({{ref.path}});
    const bool needs_changes = table_.needs_manifest_changes();
    if (needs_changes) table_.manifest_changes.resize(refs_.size());
    std::vector<bool> unreadable(refs_.size());
    std::vector<bool> is_current(refs_.size());
    for (const std::uint32_t index : audit::current_snapshot(table_).manifests)
      is_current[index] = true;
    read_in_order(
        refs_.size(),
        [&](std::size_t index) {
          return read_manifest(copy_.find(refs_[index].path), refs_[index], table_.specs,
                               {is_current[index] ? table_.retention_column : std::nullopt,
                                is_current[index], needs_changes});
        },
        [&](std::size_t index, LiveEntries live) {
          add_entries(static_cast<std::uint32_t>(index), std::move(live), is_current[index]);
          progress_(sources_.size() + index + 1, sources_.size() + refs_.size());
        },
        [&](std::size_t index, const std::string& error) {
          unreadable[index] = true;
          table_.doubts.push_back({refs_[index].path, error});
        });
    for (Snapshot& snapshot : metadata_.snapshots) {
      snapshot.unreadable =
          snapshot.unreadable ||
          std::ranges::any_of(snapshot.manifests, [&](auto at) { return unreadable[at]; });
    }
    metadata_.pool = std::move(pool_).paths();
    checker_.check(sources_, unreadable, table_);
  }

 private:
  [[nodiscard]] std::vector<ManifestRef> refs_of(const SnapshotSource& source) const {
    if (!source.manifest_list.empty()) return read_manifest_list(copy_.find(source.manifest_list));
    const auto make_ref = [](const std::string& path) { return ManifestRef{path}; };
    return source.manifests | std::views::transform(make_ref) | std::ranges::to<std::vector>();
  }

  std::uint32_t manifest_index(const ManifestRef& ref) {
    const auto found = manifest_indexes_.find(std::string_view{ref.path});
    if (found != manifest_indexes_.end()) return found->second;
    const auto index = static_cast<std::uint32_t>(refs_.size());
    return manifest_indexes_[refs_.emplace_back(ref).path] = index;
  }

  std::uint32_t partition_index(audit::Partition partition) {
    const auto [entry, is_new] = partition_indexes_.try_emplace(
        std::move(partition), static_cast<std::uint32_t>(table_.partitions.size()));
    if (is_new) table_.partitions.push_back(entry->first);
    return entry->second;
  }

  void add_statistics(const Manifest& manifest, LiveEntries live) {
    if (table_.sample.empty()) table_.sample = std::move(live.sample);
    for (std::size_t at = 0; at < live.statistics.size(); ++at) {
      audit::ColumnStatistics& statistics = live.statistics[at];
      if (!statistics.lower && !statistics.nulls) continue;
      table_.contents[manifest.pooled[at]].statistics =
          static_cast<std::uint32_t>(table_.statistics.size());
      table_.statistics.push_back(std::move(statistics));
    }
  }

  void add_entries(std::uint32_t position, LiveEntries live, bool is_current) {
    Manifest& manifest = metadata_.manifests[position];
    std::vector<std::uint32_t> partitions;
    partitions.reserve(live.partitions.size());
    for (auto& partition : live.partitions)
      partitions.push_back(partition_index(std::move(partition)));
    manifest.pooled.reserve(live.paths.size());
    for (std::size_t at = 0; at < live.paths.size(); ++at) {
      constexpr std::size_t ahead = 16;  // So that a large table's cache misses overlap.
      if (at + ahead < live.hashes.size()) pool_.expect(live.hashes[at + ahead]);
      const auto [index, is_new] = pool_.add(std::move(live.paths[at]), live.hashes[at]);
      manifest.pooled.push_back(index);
      if (is_new) table_.contents.emplace_back();
      // A file that was removed and added again may have another partition now.
      if (!is_new && !is_current) continue;
      table_.contents[index] = live.files[at];
      table_.contents[index].partition = partitions[live.files[at].partition];
    }
    if (!table_.manifest_changes.empty()) {
      for (std::uint32_t& file : live.changes.added_files) file = manifest.pooled[file];
      table_.manifest_changes[position] = std::move(live.changes);
    }
    if (!is_current) return;
    table_.partitions_by_manifest[position] = std::move(partitions);
    add_statistics(manifest, std::move(live));
  }

  const LocalCopy& copy_;
  const std::vector<SnapshotSource>& sources_;
  audit::Table& table_;
  TableMetadata& metadata_ = table_.state.table;
  const Progress& progress_;
  std::deque<ManifestRef> refs_;  // A deque, because the map views their text.
  absl::flat_hash_map<std::string_view, std::uint32_t> manifest_indexes_;
  PathPool pool_;
  ManifestChecker checker_;
  std::map<audit::Partition, std::uint32_t> partition_indexes_;
};

}  // namespace

void read_manifests(const LocalCopy& copy, Metadata& metadata, const Progress& progress) {
  Loader loader{copy, metadata, progress};
  loader.read_lists();
  loader.read_entries();
}

}  // namespace retsim::iceberg
