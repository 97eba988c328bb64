#pragma once

#include <functional>

#include "model/derivation.hpp"
#include "model/vacuum/request.hpp"

namespace retsim {

class StoredPath;
struct Phase;

// What VACUUM passes to expiry when it has no RETAIN. Iceberg's defaults fill in what is absent.
struct HistoryLimits {
  std::optional<Duration> age;
  std::optional<Duration> loose_age;  // Of snapshots on no branch; `age` if absent.
  std::optional<std::int64_t> retain_last;
};

enum class PathMatch : std::uint8_t {
  different,
  same,
  other_escaping,  // Equal only once %20 and the like are decoded.
  other_store,     // The same path, under a scheme or authority not known to be the same.
};

// How much of the list of files that a snapshot needs is taken into account.
enum class Reading : std::uint8_t { complete, incomplete, skipped };

// What a writer knows of a commit that it did not see succeed.
enum class CommitOutcome : std::uint8_t { rejected, unknown };

// The stages and settings of VACUUM and the scheduled jobs. The defaults are the reference's.
struct VacuumRules {
  VacuumRules();

  // A setting of the command.
  bool has_command = true;  // If not, only the jobs and the direct calls run.
  Duration default_grace = std::chrono::days{3};
  // Settings of every runner.
  bool spares_old_metadata = false;
  bool expiry_leaves_files = false;  // For a later removal of orphans.
  bool removes_hidden_files = false;

  // Planning. The first three throw Error to refuse the run before it starts.
  std::function<void()> admit_opt_in;
  std::function<void(const TableProperties&)> require_opt_in;
  std::function<void(const std::vector<Phase>&)> refuse_early;
  std::function<std::optional<Duration>(const TableProperties&, Duration usual)> grace;
  std::function<std::optional<Duration>(const TableProperties&)> least_grace;
  std::function<HistoryLimits(const TableProperties&)> history;
  // The cutoff that Iceberg's procedure receives.
  std::function<Instant(Instant cutoff, const Zone& session)> pass_cutoff;
  std::function<void(std::vector<Phase>&)> order_phases;
  std::function<bool(Runner)> honours_backup;

  // Telling which files are in use.
  std::function<Reading(const Snapshot&)> read;
  std::function<bool(const TableMetadata&)> owns_location;
  std::function<bool(std::string_view location, std::string_view path)> is_inside;
  std::function<std::optional<Instant>(const ListedFile&)> modified_at;
  std::function<PathMatch(const StoredPath& referenced, const StoredPath& listed, const Aliases&)>
      match;
  // Whether a remaining snapshot's path protects an expired snapshot's path that resembles it.
  std::function<bool(std::string_view remaining, std::string_view expired)> protects;

  // Commits. Only a simulated world has conflicts and lost replies.
  bool rechooses_after_conflict = true;  // Expiry starts again from fresh metadata.
  std::function<bool(CommitOutcome)> writer_may_clean_up;
  bool retries_unknown_commit = false;  // A writer commits again after a timeout.
  bool validates_compaction = true;     // The files that it rewrote must still be in the table.
  bool stops_at_failed_read = true;     // Expiry then deletes no file, though it has committed.

  // Commits through a REST catalog, which checks only what it is asked to.
  bool expiry_asserts_refs = true;
  bool publish_asserts_source = true;
  // Whether the catalog refuses to remove the snapshot of this ref. If not, the ref goes with it.
  std::function<bool(std::string_view ref)> catalog_guards;
};

// One run that no other job or writer disturbs. Throws Error if the run is refused, which changes
// nothing.
VacuumReply decide(const VacuumRules& rules, const VacuumRequest& request,
                   Derivation* derivation = nullptr);

}  // namespace retsim
