#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/tree/value.hpp"
#include "model/time/calendar.hpp"

// Manifests and manifest lists of Iceberg's format version 2, as real Avro files.
namespace retsim::client {

// Every served table has the optional columns `id`, `instant` and `label`. Only partitions differ.
struct Layout {
  bool is_partitioned = false;
  std::optional<Unit> width;  // Of a partition of `instant`. Without it, `label` is the partition.

  [[nodiscard]] int time_column_id() const { return width ? 2 : 3; }
  [[nodiscard]] static Value schema();
  [[nodiscard]] Value partition_fields() const;
};
inline constexpr const char* partition_field_name = "p";

// A count of periods or of microseconds since 1970, or a label.
using Datum = std::variant<std::monostate, std::int64_t, std::string>;

// A data file or a file of position deletes.
struct ContentFile {
  std::string path;
  bool holds_deletes = false;
  std::int64_t rows = 1;
  std::int64_t bytes = 0;
  Datum partition;
  Datum lowest;  // Of the time column, if they are known.
  Datum highest;
  bool is_all_null = false;
};

struct ManifestEntry {
  enum class Status : std::uint8_t { existing, added, deleted };

  Status status = Status::added;
  std::int64_t snapshot_id = 0;
  std::int64_t sequence_number = 0;
  ContentFile file;

  [[nodiscard]] bool is_live() const { return status != Status::deleted; }
};

struct ManifestFile {
  std::string path;
  std::int64_t bytes = 0;
  bool holds_deletes = false;
  std::int64_t snapshot_id = 0;
  std::int64_t sequence_number = 0;
  std::vector<ManifestEntry> entries;
};

std::string write_manifest(const ManifestFile& manifest, const Layout& layout);
std::string write_manifest_list(const std::vector<ManifestFile>& manifests, const Layout& layout);

// Both throw Error. The first leaves the entries out, and the second their partitions and bounds.
std::vector<ManifestFile> read_manifest_list(std::string_view bytes);
std::vector<ManifestEntry> read_entries(std::string_view bytes, const ManifestFile& manifest);

}  // namespace retsim::client
