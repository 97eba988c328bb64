#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The keywords of a scenario. Each list of names is in the order of its enum. Saved files use
// these names, so none may go or change its meaning.
namespace retsim::sim {

enum class Verb : std::uint8_t {
  write,
  read,
  retention,
  vacuum,  // The command, a scheduled job or a direct call: see Event::runner.
  set,
  alter,
  tag,
  untag,
  branch,
  rollback,
  publish,
  overwrite,
  compact,
  analyze,
  schedule,
  // These start no job of their own.
  work,      // Runs the jobs that the scheduler has launched.
  maintain,  // Analyzes, schedules and works.
  resume,
  settle,  // Faults stop, and maintenance must catch up.
};
inline constexpr std::array<std::string_view, 19> verb_names{
    "write",    "read",   "retention", "vacuum",  "set",       "alter",   "tag",
    "untag",    "branch", "rollback",  "publish", "overwrite", "compact", "analyze",
    "schedule", "work",   "maintain",  "resume",  "settle"};

constexpr bool starts_job(Verb verb) { return verb < Verb::work; }
// Whether its job uploads data files, and commits them later.
constexpr bool uploads_files(Verb verb) {
  return verb == Verb::write || verb == Verb::overwrite || verb == Verb::compact;
}
// Whether one job serves all tables.
constexpr bool is_fleet_wide(Verb verb) { return verb == Verb::analyze || verb == Verb::schedule; }

// A part of a job that runs atomically. Other jobs can run between two steps.
enum class Step : std::uint8_t {
  load,
  upload,
  backup,
  commit,
  scan,
  trace,
  list,
  remove,
  insert,
  claim,
  launch,
  confirm,
  report,
  compare,
  end,
};
inline constexpr std::array<std::string_view, 14> step_names{
    "load",   "upload", "backup", "commit", "scan",    "trace",  "list",
    "delete", "insert", "claim",  "launch", "confirm", "report", "compare"};

enum class Fault : std::uint8_t {
  none,
  crash,
  conflict,      // A commit is rejected as if another had come first.
  lost_request,  // Nothing happens, and the caller sees a timeout.
  lost_reply,    // It happens, and the caller sees a timeout.
  failed_read,
  failed_delete,
  refused_launch,
  failed_job,
  partial_delete,  // The files go in one request, which leaves every other one.
  unreadable,      // The current snapshot's manifest fails every read, until faults stop.
};
inline constexpr std::array<std::string_view, 11> fault_names{
    "none",          "crash",          "conflict",   "lost-request",   "lost-reply", "failed-read",
    "failed-delete", "refused-launch", "failed-job", "partial-delete", "unreadable"};

enum class CatalogKind : std::uint8_t {
  compare_and_set,  // A commit applies only to the version that its job loaded.
  rest,             // It applies to any version that meets its requirements.
};
inline constexpr std::array<std::string_view, 2> catalog_names{"compare-and-set", "rest"};

// How a job ended, or that it has not.
enum class Outcome : std::uint8_t { done, refused, failed, crashed, paused };
inline constexpr std::array<std::string_view, 5> outcome_names{"done", "refused", "failed",
                                                               "crashed", "paused"};

// What an expectation is about.
enum class Observable : std::uint8_t {
  // What the event did.
  outcome,
  says,
  violation,
  ran_at,
  promise,
  cutoff,
  cutoff_label,
  dropped,
  malformed,
  expired,
  deleted,
  moved,
  inserted,
  inserted_at,
  // What is there afterwards.
  partitions,
  rows,
  snapshots,
  refs,
};
inline constexpr std::array<std::string_view, 18> observable_names{
    "outcome",      "says",        "violation",  "ran_at",  "promise",   "cutoff",
    "cutoff_label", "dropped",     "malformed",  "expired", "deleted",   "moved",
    "inserted",     "inserted_at", "partitions", "rows",    "snapshots", "refs"};

constexpr std::string_view name_of(Verb verb) {
  return verb_names.at(static_cast<std::size_t>(verb));
}
constexpr std::string_view name_of(Step step) {
  return step_names.at(static_cast<std::size_t>(step));
}
constexpr std::string_view name_of(Fault fault) {
  return fault_names.at(static_cast<std::size_t>(fault));
}
constexpr std::string_view name_of(CatalogKind catalog) {
  return catalog_names.at(static_cast<std::size_t>(catalog));
}
constexpr std::string_view name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}
constexpr std::string_view name_of(Observable what) {
  return observable_names.at(static_cast<std::size_t>(what));
}

}  // namespace retsim::sim
