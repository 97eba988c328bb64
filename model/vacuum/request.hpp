#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/table_properties.hpp"
#include "model/time/zone.hpp"

namespace retsim {

// Files that several snapshots may share, so that a large table lists each only once.
struct Manifest {
  std::vector<std::string> files;     // The manifest's own path, and those of its live entries.
  std::vector<std::uint32_t> pooled;  // More of them, as indexes into TableMetadata::pool.

  bool operator==(const Manifest&) const = default;
};

struct Snapshot {
  std::string id;
  std::optional<std::string> parent;
  Instant at;
  // It needs these files, and those of these manifests (indexes into TableMetadata::manifests).
  std::vector<std::string> files;
  std::vector<std::uint32_t> manifests;
  bool unreadable = false;  // Reading its manifests fails.

  bool operator==(const Snapshot&) const = default;
};

enum class RefType : std::uint8_t { branch, tag };

struct Ref {
  std::string snapshot;
  RefType type = RefType::branch;
  std::optional<std::int64_t> max_ref_age_ms;
  std::optional<std::int64_t> max_snapshot_age_ms;
  std::optional<std::int64_t> min_snapshots_to_keep;

  bool operator==(const Ref&) const = default;
};

inline constexpr const char* main_branch = "main";

// Another table that keeps files inside this table's location.
struct Neighbour {
  std::string name;
  std::vector<std::string> files;  // Its files. Only the invariants read them.

  bool operator==(const Neighbour&) const = default;
};

struct TableMetadata {
  std::string location;
  TableProperties properties;
  std::vector<Snapshot> snapshots;
  std::map<std::string, Ref> refs;
  std::vector<Manifest> manifests;
  std::vector<std::string> pool;  // Paths that many manifests repeat.
  // Referenced by no snapshot but by the table: its metadata file and those in its metadata log.
  std::vector<std::string> metadata_files;
  std::vector<std::string> partition_fields;  // Of every spec.
  std::vector<Neighbour> neighbours;

  bool operator==(const TableMetadata&) const = default;
};

// Every file that the snapshot needs, wherever the table lists it.
std::vector<std::string_view> files_needed(const TableMetadata& table, const Snapshot& snapshot);

struct ListedFile {
  std::string path;
  std::optional<Instant> modified_at;

  bool operator==(const ListedFile&) const = default;
};

// Authorities that name the same store.
using Aliases = std::map<std::string, std::string>;

enum class Runner : std::uint8_t {
  command,      // The VACUUM statement.
  expiry_job,   // OpenHouse's scheduled snapshot expiration.
  orphan_job,   // OpenHouse's scheduled orphan-file deletion.
  expiry_call,  // Iceberg's expire_snapshots, called directly.
  orphan_call,  // Iceberg's remove_orphan_files, called directly.
};

// "command", "expiry-job", "orphan-job", "expiry-call", "orphan-call". runner_named throws Error.
std::string_view name_of(Runner runner);
std::vector<std::string> runner_names();
Runner runner_named(std::string_view name);

struct VacuumRequest {
  Instant now;
  std::string statement;  // Only the command reads it.
  Zone session_zone;
  TableMetadata table;
  std::vector<ListedFile> listing;
  Aliases aliases;
  bool out_of_quota = false;  // Every commit fails.

  Runner runner = Runner::command;
  std::optional<Instant> older_than;        // A direct call's argument.
  std::optional<std::int64_t> retain_last;  // A direct expiry call's argument.
  std::optional<Duration> job_ttl;          // The orphan job's --ttl.
  bool owner_opts_in = false;  // The owner first sets the opt-in property, with ALTER TABLE.

  bool operator==(const VacuumRequest&) const = default;
};

// Whether the protocol's `vacuum` request can express every part of it.
bool fits_protocol(const VacuumRequest& request);

// Paths are spelt as the listing spells them. Each list is sorted as text.
struct VacuumReply {
  std::vector<std::string> orphans;
  std::vector<std::string> expired_snapshots;
  std::vector<std::string> expired_files;
  std::vector<std::string> moved;  // To the backup, and so in neither list of deleted files.
  std::optional<std::string> error;
  std::vector<std::string> removed_refs;

  bool operator==(const VacuumReply&) const = default;
};

}  // namespace retsim
