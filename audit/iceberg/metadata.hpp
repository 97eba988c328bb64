#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/table.hpp"
#include "base/error.hpp"

namespace retsim::iceberg {

// Where a snapshot lists its manifests.
struct SnapshotSource {
  std::string manifest_list;
  std::vector<std::string> manifests;  // Format 1 may list them here instead.
  std::int64_t data_files = 0;         // As its summary counts them.
};

struct Metadata {
  audit::Table table;                   // With no manifests and no listing yet.
  std::vector<SnapshotSource> sources;  // One for each snapshot.
  Instant last_updated;
};

// The file describes a view.
class NotATable : public Error {
 public:
  using Error::Error;
};

// Refuses what Iceberg refuses, with an Error that names the file.
Metadata read_metadata(const std::filesystem::path& file);

// The table's UUID, from as little of the file as will do. Nothing if it has none or is unreadable.
std::optional<std::string> uuid_in(const std::filesystem::path& file);

// Likewise its last-updated-ms. An unreadable file may be the newest, so it gets Instant::max().
Instant read_last_updated(const std::filesystem::path& file);

// Whether it ends in .metadata.json, gzipped or not.
bool is_metadata_name(std::string_view name);
// 12 for 00012-<uuid>.metadata.json and for v12.metadata.json.
std::optional<std::int64_t> version_in(std::string_view name);

}  // namespace retsim::iceberg
