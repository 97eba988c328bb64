#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/analyzer/fleet_request.hpp"
#include "model/retention/request.hpp"
#include "model/vacuum/request.hpp"
#include "sim/scenario/keywords.hpp"

// A world's first state and a timeline. People write scenarios, the seeded simulation makes them
// up, and the search tries every order of one's steps. docs/scenarios.md has the file format.
namespace retsim::sim {

inline constexpr std::int64_t scenario_version = 1;
inline constexpr std::int64_t no_quota = std::numeric_limits<std::int64_t>::max();
inline constexpr const char* backup_enabled_property = "retention.backup.enabled";
inline constexpr const char* analyzer_opt_in_property = "maintenance.optimizer.ofd.enabled";

// The id of the snapshot that holds the rows that a table starts with.
inline constexpr const char* first_snapshot = "initial";

// A row is given by the instant at which it happened, or else only by its label, or is NULL.
struct RowSpec {
  std::optional<Instant> at;
  std::string label;
  std::optional<Unit> width;  // Of its timestamp partition, if that is not the table's.
  bool is_null = false;

  [[nodiscard]] bool is_label() const { return !at && !is_null; }
};

struct Keep {
  std::int64_t count = 1;
  Unit granularity = Unit::day;
};

// What a table states at first, and what `set` changes later.
struct Settings {
  std::optional<Keep> keep;
  std::optional<Zone> zone;
  std::optional<Unit> width;
  std::optional<std::int64_t> quota;                             // In files.
  std::map<std::string, std::optional<std::string>> properties;  // An empty value removes one.
};

struct OperationRow {
  Operation operation;
  // The names that the row carries, if they are not the table's own.
  std::optional<std::string> database;
  std::optional<std::string> table_name;

  [[nodiscard]] TableNames names(TableNames own) const {
    if (database) own.database = *database;
    if (table_name) own.table = *table_name;
    return own;
  }
};

struct TableSpec {
  std::string name = "t";
  std::string database = "db";
  std::optional<std::string> uuid;  // Empty for null. If absent, "database.name".
  Settings settings;
  ColumnKind column = ColumnKind::instant;
  Pattern pattern;
  std::vector<RowSpec> rows;
  TableMetadata metadata;  // Its properties come from `settings`.
  std::vector<ListedFile> files;
  std::string listed_as;  // How the storage spells the location, if it differs.
  Aliases aliases;
  std::vector<OperationRow> operations;
  std::vector<HistoryRow> history;
  CatalogKind catalog = CatalogKind::compare_and_set;
  std::optional<std::int64_t> page_size;  // Of a listing, which otherwise comes whole.
  std::int64_t rows_per_file = 1;         // At most, in what writers upload.

  [[nodiscard]] const std::string& listed_location() const {
    return listed_as.empty() ? metadata.location : listed_as;
  }
};

struct Recurrence {
  Duration every{};  // Whole days follow the wall clock of the scenario's zone.
  Instant through;
  bool skips_gap = false;        // Otherwise a run time that is skipped waits for the gap's end.
  bool repeats_overlap = false;  // Otherwise a run time that is repeated counts once.
};

struct Expectation {
  Observable what{};
  std::vector<std::string> values;  // Times are spelt by to_text().
  int line = 0;
};

struct Event {
  Instant at;
  Verb verb{};
  std::optional<std::size_t> table;  // Every table if absent.
  std::string job;                   // The name of the job that it starts or resumes, or "".
  std::optional<Step> until;         // The job takes a step, and then pauses before this one.
  Fault fault = Fault::none;         // Hits the first step that it can. A crash comes at `until`.
  std::optional<Duration> skew;      // How far the job's clock is ahead from now on.
  std::optional<Recurrence> recurrence;
  std::vector<Expectation> expectations;

  // The arguments. Each verb uses a few of them.
  std::vector<RowSpec> rows;
  bool staged = false;
  std::string statement;
  std::string ref;  // The one that it names, or the branch that it writes to.
  std::string snapshot;
  Settings settings;
  Filter filter;
  Runner runner = Runner::command;
  std::optional<Instant> older_than;
  std::optional<std::int64_t> retain_last;
  std::optional<Duration> job_ttl;
  bool owner_opts_in = false;

  int line = 0;  // In its file, if it has one.

  // Otherwise it starts a job for each table.
  [[nodiscard]] bool starts_one_job() const { return table || is_fleet_wide(verb); }
};

// The bounds of an exhaustive search.
struct Exploration {
  std::vector<Fault> faults;
  int max_faults = 1;
  std::optional<Duration> longest_write;
  std::uint64_t max_states = 2'000'000;
};

// A line that is valid, but cannot do what its author must have meant.
struct Warning {
  int line = 0;
  std::string text;
};

inline constexpr Duration default_job_limit = std::chrono::hours{5};

struct Scenario {
  std::string title;
  std::optional<Zone> zone;  // The scheduler's, and that of times typed without an offset.
  Zone session_zone;
  Duration skew_bound{};                   // Invariants tolerate this much clock skew.
  Duration job_limit = default_job_limit;  // A launched job is dead this long after its claim.
  std::vector<TableSpec> tables;
  std::vector<Event> timeline;  // In order of time, and never empty.
  std::vector<Expectation> expectations;
  std::optional<Exploration> exploration;
  std::vector<Warning> warnings;
};

// The steps that the jobs of a verb take, and whether a fault can strike one.
std::span<const Step> steps_of(Verb verb);
bool can_strike(Fault fault, Step step);

// The properties of a table that states none: it has opted in to everything.
TableProperties default_properties();
// The tables that "t" or "db.t" can mean, whatever the letter case. A database only tells apart
// tables of one name.
std::vector<std::size_t> tables_named(const Scenario& scenario, std::string_view name);
std::string uuid_of(const TableSpec& table);
std::string default_location(const TableSpec& table);

}  // namespace retsim::sim
