#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "audit/listed_directories.hpp"
#include "model/vacuum/request.hpp"

// A real Iceberg table, as far as maintenance cares.
namespace retsim::audit {

struct Column {
  std::int64_t id = 0;
  std::string name;         // Dotted, inside a struct.
  std::string type;         // "timestamptz", "string", ...
  bool is_dropped = false;  // Only an older schema has it.
};

struct PartitionField {
  std::int64_t id = 0;
  std::int64_t source_id = 0;
  std::string name;
  std::string transform;  // "identity", "day", "bucket[16]", ...
};

struct PartitionSpec {
  std::int64_t id = 0;
  std::vector<PartitionField> fields;
};

using PartitionValue = std::variant<std::monostate, std::int64_t, std::string>;

struct Partition {
  std::size_t spec = 0;                // An index into Table::specs.
  std::vector<PartitionValue> values;  // One for each field of that spec.
  bool is_read = true;  // If not, its manifest lacks a field, so the values tell nothing.

  auto operator<=>(const Partition&) const = default;
};

// What a manifest says of one column of a data file.
struct ColumnStatistics {
  std::optional<std::string> lower;  // Both bounds are in Iceberg's binary form.
  std::optional<std::string> upper;
  std::optional<std::int64_t> nulls;
};

// What a manifest says of a data file or a delete file.
struct ContentFile {
  std::uint64_t rows = 0;  // 0 for a delete file.
  std::uint64_t bytes = 0;
  std::uint32_t partition = 0;  // An index into Table::partitions.
  bool is_data = true;
  std::uint32_t statistics = 0;  // An index into Table::statistics.
};

struct DeletedEntry {
  std::string path;
  std::string snapshot_id;  // Of the snapshot that deleted it.
  bool is_puffin = false;
};

// What the status of a manifest's entries records.
struct ManifestChanges {
  std::string snapshot_id;                 // Of the snapshot that wrote the manifest.
  std::vector<std::uint32_t> added_files;  // Indexes into the pool.
  std::vector<DeletedEntry> deleted_entries;
};

struct SnapshotLineage {
  std::string cherry_picked_from;  // A snapshot id, or "".
  bool has_manifest_list = false;  // If so, it is the first of the snapshot's files.
};

// What runs expire_snapshots: Spark's procedure, or the API of Iceberg Java 1.x.
struct IcebergImplementation {
  bool is_spark = false;
  std::int64_t java_minor_version = 0;
};

enum class TimeSource : std::uint8_t { listed, no_offset, local_copy, omitted };

// The modification times that a listed file can have in the store. Both ends are included. The
// default allows any time that counts as known.
struct TimeRange {
  Instant earliest{Duration{1}};
  Instant latest = end_of_year_9999;
  TimeSource source = TimeSource::listed;
};

// Something that the audit could not determine.
struct Doubt {
  std::string file;  // In a Table, empty for its metadata file.
  std::string cause;
  bool stops_vacuum = false;  // The model cannot see it, so the audit has to stop the run.

  auto operator<=>(const Doubt&) const = default;
};

// How much of the location the listing shows.
enum class Coverage : std::uint8_t { none, partial, complete };

// What is known of a file outside the location. A lesser one outweighs a greater.
enum class Presence : std::uint8_t { present, absent, not_listed };

struct Table {
  std::string uuid;
  std::int64_t format_version = 0;
  std::string metadata_file;
  std::vector<Column> columns;       // The current schema's first.
  std::vector<PartitionSpec> specs;  // The default first, then the newest.
  std::vector<Partition> partitions;

  VacuumRequest state;                 // Its metadata and listing. A Question fills in the rest.
  std::vector<ContentFile> contents;   // One for each path in the metadata's pool.
  std::vector<std::uint64_t> sizes;    // One for each listed file.
  std::vector<TimeRange> time_ranges;  // One for each listed file, or none if all are exact.
  Coverage coverage = Coverage::none;
  ListedDirectories listed_directories;
  bool has_inventory = false;  // If not, the listing is that of a local directory.
  std::function<Presence(std::string_view path)> look_elsewhere;  // Set if there is a listing.

  // The question sets these.
  std::vector<Runner> runners;  // Each runs on the table as it stands.
  std::optional<IcebergImplementation> iceberg;
  bool has_valid_labels = false;
  bool may_run_merged_variant = false;  // It is in OpenHouse, and no variant was named.

  std::vector<SnapshotLineage> snapshot_lineage;  // One for each snapshot.
  std::vector<ManifestChanges> manifest_changes;  // One for each manifest, if they are needed.
  std::string previous_metadata_file;             // The last entry of the metadata log, or "".

  // These are read only for the current snapshot.
  std::optional<std::int64_t> retention_column;     // Its id.
  std::vector<ColumnStatistics> statistics{1};      // Of that column. The first says nothing.
  std::map<std::int64_t, ColumnStatistics> sample;  // Of every column of one file, by its id.
  // For each manifest, those of all its entries, even deleted ones.
  std::map<std::uint32_t, std::vector<std::uint32_t>> partitions_by_manifest;

  std::vector<Doubt> doubts;
  std::vector<std::string> notes;

  [[nodiscard]] bool needs_manifest_changes() const {
    return std::ranges::contains(runners, Runner::expiry_call) && !(iceberg && iceberg->is_spark);
  }
};

// The same for every escaping of a resolved path.
std::size_t hash_of_spelling(std::string_view path);

// An empty one if the table has none.
const Snapshot& current_snapshot(const Table& table);
// Its data files, as indexes into the pool.
std::vector<std::uint32_t> current_data_files(const Table& table);

struct Question;

// One table, or a fleet.
class TableSource {
 public:
  virtual ~TableSource() = default;

  [[nodiscard]] virtual bool is_fleet() const = 0;
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  // Once for each table, which it poses the question to. Throws Error if its metadata file or its
  // listing cannot be read.
  virtual Table load(std::size_t index, const Question& question) = 0;
  // The table as it is if its last commit was rejected. Nothing if that commit is known to have
  // been accepted. Takes the result of load(), to reuse its listing and free the rest.
  virtual std::optional<Table> load_previous(std::size_t index, const Question& question,
                                             Table current) = 0;
};

}  // namespace retsim::audit
