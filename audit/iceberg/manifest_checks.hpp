#pragma once

#include <cstdint>
#include <vector>

#include "audit/iceberg/manifest_files.hpp"
#include "audit/iceberg/metadata.hpp"

namespace retsim::iceberg {

// Finds where snapshot summaries, manifest lists and manifests disagree, and files that are live
// twice. Snapshots and manifests are given by their indexes in the table's metadata.
class ManifestChecker {
 public:
  void add_list_entry(std::uint32_t manifest, const ManifestRef& entry);
  // The snapshot's list names the manifest a second time.
  void add_repeated_manifest(std::size_t snapshot, std::uint32_t manifest);

  // Call it once every manifest has been read. Adds doubts and notes to `table`, and marks a
  // snapshot as unreadable if its manifest list may be truncated.
  void check(const std::vector<SnapshotSource>& sources, const std::vector<bool>& is_unreadable,
             audit::Table& table) const;

 private:
  // What the lists that name one manifest record. They should all agree.
  struct RecordedCounts {
    std::int64_t min_files = INT64_MAX;
    std::int64_t max_files = -1;
    std::optional<std::uint64_t> rows;
    bool holds_data = true;
  };

  void check_counts(const std::vector<bool>& is_unreadable, audit::Table& table) const;
  void check_summaries(const std::vector<SnapshotSource>& sources, audit::Table& table) const;
  void check_duplicates(audit::Table& table) const;

  std::vector<RecordedCounts> counts_;  // One for each manifest.
  std::vector<std::pair<std::size_t, std::uint32_t>> repeated_manifests_;
};

}  // namespace retsim::iceberg
