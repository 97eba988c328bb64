#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "audit/table.hpp"

// One manifest list, and one manifest. Both readers throw Error, without naming the file.
namespace retsim::iceberg {

struct ManifestRef {
  std::string path;
  std::optional<std::int64_t> spec_id;
  std::optional<std::int64_t> live_files;  // As the list counts them.
  bool holds_data = true;
  std::optional<std::uint64_t> live_rows;  // As the list counts them.
  std::optional<std::int64_t> length_bytes;
  std::optional<std::int64_t> snapshot_id;  // Of the snapshot that wrote the manifest.
};

std::vector<ManifestRef> read_manifest_list(const std::filesystem::path& file);

// The entries with status ADDED or EXISTING.
struct LiveEntries {
  std::vector<std::string> paths;
  std::vector<std::size_t> hashes;           // Of the paths.
  std::vector<audit::ContentFile> files;     // Their partitions are indexes into `partitions`.
  std::vector<audit::Partition> partitions;  // Also those of the entries with status DELETED.
  // If they were asked for: the column's, for each file; and every column's, for one data file.
  std::vector<audit::ColumnStatistics> statistics;
  std::map<std::int64_t, audit::ColumnStatistics> sample;
  audit::ManifestChanges changes;  // If asked for. Its added files are indexes into `paths`.
};

struct StatisticsWanted {
  std::optional<std::int64_t> column;  // Its id.
  bool sample = false;
  bool changes = false;
};

LiveEntries read_manifest(const std::filesystem::path& file, const ManifestRef& ref,
                          const std::vector<audit::PartitionSpec>& specs,
                          const StatisticsWanted& wanted = {});

}  // namespace retsim::iceberg
