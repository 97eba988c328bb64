#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/vacuum/plan.hpp"
#include "sim/commit.hpp"
#include "sim/world.hpp"

// What happens in a world, for whoever judges it or tells its story. The simulator itself judges
// nothing. References in an entry last only as long as the call that delivers it.
namespace retsim::sim {

// A job's reading of its clock.
struct ClockReading {
  Instant truth;
  Duration skew{};

  [[nodiscard]] Instant shown() const { return truth + skew; }
};

struct PolicySet {
  const SetPolicyRequest& request;
};

struct RetentionDecided {
  const RetentionRequest& request;
  const RetentionReply& reply;
};

// A run of retention that no fault stopped is about to commit, or has nothing that it can commit.
struct RetentionConcluded {
  const TableState& table;  // As the job loaded it.
  ClockReading decided;
  const std::vector<bool>& dropped;  // For each of the table's rows.
  const std::vector<bool>* marked;   // The same, or null without a backup.
  std::string_view failure;          // Why nothing is dropped, if it failed or was refused.
  bool refused = false;
  bool backup_failed = false;
};

// `request` has the table's properties, but not its snapshots or files.
struct CleanupAsked {
  const VacuumRequest& request;
};

struct CleanupPlanned {
  std::span<const Phase> phases;
};

// What a cleanup was asked, when, and the phases in which it will do that.
struct CleanupPlan {
  VacuumRequest request;
  ClockReading asked;
  std::vector<Phase> phases;
};

// The commit is about to apply.
struct SnapshotsExpiring {
  const CleanupPlan& plan;
  const TableState& table;
  std::span<const std::string> snapshots;
  std::span<const std::string> refs;  // Those that it removes too.
  const TableState* seen = nullptr;   // What the job loaded, if the catalog let it be out of date.
};

// A commit has just applied to the job's table.
struct Committed {
  Purpose purpose;
  const Applied& applied;
  const CleanupPlan* plan;  // Null unless it is an expiry's.
};

struct CommitLackedRoom {};

struct FileRemoved {
  enum class As : std::uint8_t { orphan, expired, abandoned };

  const ListedFile& file;
  As as;
  bool moved;               // To the backup.
  const CleanupPlan* plan;  // Null for a writer that gives up.
};

// The job's snapshot is about to need these files, besides those of its parent.
struct FilesCommitted {
  std::span<const std::string> paths;
  std::optional<Duration> write_took;  // Absent if another job uploaded them.
};

// `missing` is empty if the read succeeded.
struct SnapshotRead {
  std::string_view snapshot;
  std::string_view missing;
};

struct PassBegan {
  const Filter& filter;
};

// The analyzer is about to insert an operation, or has decided not to.
struct TableAnalyzed {
  std::size_t table;
  bool inserted;
};

struct JobLaunched {
  std::size_t table;
};

struct StepTaken {
  Fault fault = Fault::none;
};

struct JobEnded {
  Outcome outcome;
  std::string_view why;
};

using Entry =
    std::variant<PolicySet, RetentionDecided, RetentionConcluded, CleanupAsked, CleanupPlanned,
                 SnapshotsExpiring, Committed, CommitLackedRoom, FileRemoved, FilesCommitted,
                 SnapshotRead, PassBegan, TableAnalyzed, JobLaunched, StepTaken, JobEnded>;

// Rare situations, which a gate must reach before its pass means anything.
enum class Probe : std::uint8_t {
  commit_conflict,
  commit_outcome_unknown,
  commit_out_of_quota,
  crash_while_deleting,
  delete_failed,
  manifest_gone_while_tracing,
  orphans_in_doubt,
  moved_to_backup,
  policy_changed_under_retention,
  mixed_partition_widths,
  malformed_label,
  tag_lost_its_snapshot,
  run_in_skipped_hour,
  run_in_repeated_hour,
  skewed_clock,
  insert_overtaken,
  timed_out_replaced,
  launched_job_killed,
  breaker_opened,
  applied_to_newer_version,
  rolled_back,
  cherry_picked,
  compaction_overtaken,
  null_row,
  changed_between_pages,
  delete_failed_in_part,
  read_failed_for_good,
};
inline constexpr std::array<std::string_view, 27> probe_names{
    "a commit meets a conflict",
    "the outcome of a commit is unknown",
    "a commit is out of quota",
    "a job crashes while deleting",
    "a delete fails",
    "a snapshot expires while an orphan job traces it",
    "orphan removal stops in doubt",
    "a file moves to the backup",
    "the policy changes while retention runs",
    "a table has partitions of several widths",
    "retention meets a malformed label",
    "a snapshot expires while it is being tagged",
    "a run time is skipped by a clock change",
    "a run time is repeated by a clock change",
    "a job runs on a skewed clock",
    "an analyzer is overtaken between its read and its insert",
    "an operation that timed out is replaced",
    "a launched job is killed at its limit",
    "failures open the breaker",
    "a REST catalog applies a commit to a newer version",
    "the main branch is rolled back",
    "a staged write is cherry-picked",
    "compaction finds that its files have left the table",
    "retention meets a NULL row",
    "the table changes between two pages of a listing",
    "a bulk delete fails in part",
    "a manifest cannot be read until faults stop"};
using ProbeCounts = std::array<std::uint64_t, probe_names.size()>;

// One line of a trace.
struct Line {
  std::string_view actor;
  std::string text;
  bool fault = false;
  bool idle = false;  // Nothing changed, so a repeat is not worth showing.
};

// This base class ignores everything but probes, which it counts.
class Journal {
 public:
  virtual ~Journal() = default;

  virtual void record(const World& /*world*/, const Job& /*job*/, const Entry& /*entry*/) {}
  // Called only if `narrates`, because putting steps into words costs more than taking them.
  virtual void narrate(const World& /*world*/, const Line& /*line*/) {}
  // Around each run of an event of the timeline.
  virtual void begin_event(const World& /*world*/, const Event& /*event*/) {}
  virtual void end_event(const World& /*world*/, const Event& /*event*/, bool /*is_last_run*/) {}
  // Faults stopped at `since`, and the analyzer has had all the time that it is allowed.
  virtual void recovery_ended(const World& /*world*/, Instant /*since*/) {}

  void probe(Probe probe) { ++probes.at(static_cast<std::size_t>(probe)); }

  bool narrates = false;
  ProbeCounts probes{};
};

}  // namespace retsim::sim
