#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/table.hpp"
#include "model/derivation.hpp"
#include "model/retention/request.hpp"

// What an audit found. A path is relative to the table's location if it is inside it.
namespace retsim::audit {

struct Totals {
  std::uint64_t files = 0;
  std::uint64_t rows = 0;  // As written: delete files are not applied.
  std::uint64_t bytes = 0;

  Totals& operator+=(const Totals& more);  // Saturates.
};

struct FileFate {
  std::string path;
  std::string reason;
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  std::optional<Instant> modified_at;  // Only if its age decides its fate.
};

Totals totals_of(const std::vector<FileFate>& files);
void sort_by_path(std::vector<FileFate>& files);
// Unlike relative_path, it matches any spelling of the path or the location.
std::string path_within(std::string_view location, std::string_view path);

enum class PartitionVerdict : std::uint8_t {
  keep_recent,
  keep_malformed,
  keep_null,
  keep_unpartitioned,
  keep_refused,
  drop,
  // Only a variant gives these.
  keep_rows,  // It has no value, and its files' bounds lie after the cutoff.
  undecided,
  split,    // The cutoff falls inside it.
  emptied,  // So it does here, but after its last row.
  drop_null,
};

std::string_view reason_of(PartitionVerdict verdict);
bool is_dropped(PartitionVerdict verdict);

// The current snapshot's data files that share one value of the retention column.
struct PartitionFate {
  std::string name;  // "ts_day=2026-08-02"
  PartitionVerdict verdict = PartitionVerdict::keep_recent;
  Totals totals;
  std::optional<ColumnValue> value;  // The label, or the least timestamp that it can hold.
  std::optional<Unit> width;         // Of a timestamp partition.
  std::optional<Instant> begin;      // The true instants that it can hold, if those are known.
  std::optional<Instant> end;
  std::optional<Instant> first_row;  // Of a timestamp partition, as far as its files' bounds tell.
  std::optional<Instant> last_row;
  bool early = false;  // It loses rows that the policy keeps.
};

struct RetentionFindings {
  std::optional<RetentionRequest> request;  // Absent if there is no policy, or no column for it.
  std::string column;
  std::string refusal;  // Why nothing is dropped, whatever its age.
  Derivation steps;
  std::optional<Instant> promise;         // The reference's.
  std::optional<Instant> cutoff;          // The true instant at which the variant cuts.
  std::vector<PartitionFate> partitions;  // Oldest first.
  std::vector<FileFate> dropped_files;
  std::vector<FileFate> rewritten_files;  // Some of their rows go.
  std::vector<FileFate> undecided_files;  // The metadata does not tell how many go.
  std::vector<FileFate> left_behind;      // They stay, with rows that have expired.
  bool is_lagging = false;                // Some of those stay for more than one further period.
  std::optional<Duration> early;          // How far the cutoff lies past the promise, if it does.

  [[nodiscard]] bool deletes_early() const { return early && refusal.empty(); }
};

struct SnapshotFinding {
  std::string id;
  Instant at;
  bool expires = false;
  bool pinned = false;  // Kept, though older than the cutoff.
  std::string reason;
  std::string refs;  // "branch main, tag v1"
};

struct VacuumFindings {
  std::string refusal;  // Why it stops. Unless a variant goes part of the way, nothing is removed.
  std::vector<Runner> stopped_runners;
  Derivation steps;
  std::vector<SnapshotFinding> snapshots;  // Oldest first.
  std::vector<std::string> removed_refs;
  std::vector<FileFate> orphans;
  std::vector<FileFate> expired_files;
  std::vector<FileFate> moved;
  std::vector<FileFate> future_orphans;  // Expiry releases them, for a later orphan removal.
  // Whether they are removed depends on a time that is not known. Each reason says why it is not.
  std::vector<FileFate> possible_orphans;
  std::vector<FileFate> spared;  // Listed, not referenced, and kept.
  Totals pinned;                 // What only pinned snapshots need, the current one aside.
  std::optional<Instant> expiry_cutoff;
  std::optional<Instant> orphan_cutoff;
};

// Something that the variant removes and the reference keeps.
struct Loss {
  std::string kind;  // "partition", "snapshot" or "file"
  std::string name;
  std::optional<Duration> early;  // Absent if time alone would not make the reference remove it.
  std::string why_kept;
};

// Consecutive days, in the policy's zone, on which the variant's cutoff lies past the promise.
struct Hazard {
  Instant first;  // The first and last unsafe moments that were tried.
  Instant last;
  Duration early{};  // At worst.
  std::string cause;
};

struct Findings {
  std::string name;
  std::string variant;
  Instant now;
  std::vector<Runner> runners;
  std::string run;  // The statement, or the runners' names.
  std::string location;
  std::string uuid;
  std::string metadata_file;
  std::int64_t format_version = 0;
  Totals current;  // The current snapshot's data files.
  Totals stored;   // The listing.

  RetentionFindings retention;
  VacuumFindings vacuum;
  std::vector<FileFate> missing;
  bool is_damaged = false;  // A snapshot needs one of the missing files, beyond doubt.
  std::vector<Loss> losses;
  std::vector<FileFate> needed_elsewhere;      // VACUUM removes them, but another table needs them.
  std::optional<std::vector<Hazard>> outlook;  // Absent if there was nothing to compare.
  std::vector<Doubt> doubts;
  std::vector<std::string> notes;
};

enum class Safety : std::uint8_t { safe, damaged, unknown, unsafe };

Safety safety_of(const Findings& findings);
Safety safety_of(const std::vector<Findings>& fleet);  // What is proved outranks a doubt.

}  // namespace retsim::audit
