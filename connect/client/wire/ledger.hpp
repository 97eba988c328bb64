#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "connect/client/wire/manifests.hpp"
#include "model/vacuum/request.hpp"

namespace retsim::client {

inline constexpr const char* table_uuid = "5e751300-0000-4000-8000-000000000001";
inline constexpr int last_column_id = 3;
// The time of a log entry whose metadata file is about to be written.
inline constexpr std::int64_t not_yet_stamped = -1;

struct SnapshotRecord {
  std::int64_t id = 0;
  std::optional<std::int64_t> parent_id;
  std::int64_t sequence_number = 0;
  std::int64_t at_ms = 0;
  std::string manifest_list;
  std::map<std::string, std::string> summary;
  std::vector<ManifestFile> manifests;

  [[nodiscard]] std::vector<ContentFile> live_files() const;
};

// By the id of their snapshot: the file's path, and its entry in the metadata.
using Statistics = std::map<std::int64_t, std::pair<std::string, Value>>;

// What Iceberg's metadata holds besides the snapshots, refs and properties, which are the world's.
// Times are as a client sees them.
struct Ledger {
  Layout layout;
  std::map<std::string, SnapshotRecord> snapshots;  // By their names in the world, expired or not.
  Statistics statistics;
  Statistics partition_statistics;
  std::vector<std::pair<std::int64_t, std::int64_t>> snapshot_log;  // When, and which.
  std::vector<std::pair<std::int64_t, std::string>> metadata_log;
  std::int64_t last_sequence_number = 0;
  std::int64_t updated_ms = 0;
  std::string metadata_location;
  int metadata_files_written = 0;

  [[nodiscard]] int last_partition_id() const { return layout.is_partitioned ? 1000 : 999; }
  // An unknown snapshot goes by its digits.
  [[nodiscard]] std::string snapshot_name(std::int64_t id) const;
  // Every file that the snapshot needs.
  [[nodiscard]] std::vector<std::string> files_of(const SnapshotRecord& snapshot) const;
  // The content of a metadata file.
  [[nodiscard]] Value metadata(const TableMetadata& table) const;
};

}  // namespace retsim::client
