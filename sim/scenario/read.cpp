#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "base/tree/yaml.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/scenario/readers.hpp"
#include "sim/scenario/references.hpp"
#include "sim/scenario/warnings.hpp"

namespace retsim::sim {
namespace {

constexpr std::int64_t max_jobs = 2'000'000;
constexpr std::int64_t max_pauses = 10'000;  // Each move of the clock looks at every paused job.
constexpr std::int64_t max_rows = 500'000;
constexpr std::int64_t max_tables = 2'000;

// Adds to a total over the whole scenario.
void add_up(std::int64_t& total, std::int64_t more, std::int64_t most, std::string_view noun,
            Cursor place) {
  total += more;
  if (total <= most) return;
  place.fail("that makes more than " + count_of(most, noun) + " in all. Split the scenario up.");
}

std::string one_line(std::string_view text) {
  std::string line{trim(text)};
  std::ranges::replace(line, '\n', ' ');
  return line;
}

Exploration read_exploration(Cursor node) {
  Fields fields{node, "'explore'"};
  Exploration bounds;
  for (const Cursor name : fields.items("faults")) {
    const auto fault = static_cast<Fault>(name.choice(std::span{fault_names}.subspan(1)) + 1);
    if (std::ranges::count(bounds.faults, fault) == 0) bounds.faults.push_back(fault);
  }
  if (const auto count = fields.find("max_faults")) {
    bounds.max_faults = static_cast<int>(count->integer_in(0, 10));
  }
  if (const auto length = fields.find("longest_write")) {
    bounds.longest_write = read_duration(*length);
  }
  if (const auto count = fields.find("max_states")) {
    bounds.max_states = static_cast<std::uint64_t>(count->integer_in(1, 50'000'000));
  }
  fields.refuse_others();
  return bounds;
}

TableSpec default_table() {
  TableSpec table;
  table.metadata.location = default_location(table);
  return table;
}

// A statement that does not parse is refused, which breaks no invariant, so a typo would pass. One
// that is written as the verb must therefore parse, unless the event expects an outcome.
void check_statement(const Event& event, Cursor verb) {
  if (verb.text().find_first_of(" \t\n") == std::string::npos) return;
  if (std::ranges::count(event.expectations, Observable::outcome, &Expectation::what) > 0) return;
  const std::string error = syntax_error_in(event);
  if (!error.empty()) verb.fail(error + " If that is meant, add expect: {outcome: refused}.");
}

class ScenarioReader {
 public:
  Scenario read(Cursor root, Player player) {
    Fields fields{root, "a scenario"};
    fields.check_version(scenario_version);
    if (const auto client = fields.find("client"); client && player != Player::client) {
      client->fail("this scenario is for a real client. Name one with --client.");
    }
    if (const auto title = fields.find("title")) scenario_.title = one_line(title->text());
    scenario_.zone = fields.find("zone", read_zone);
    if (const auto zone = fields.find("session_zone")) scenario_.session_zone = read_zone(*zone);
    if (const auto skew = fields.find("skew_bound")) scenario_.skew_bound = read_duration(*skew);
    if (const auto limit = fields.find("job_limit")) scenario_.job_limit = read_duration(*limit);
    scenario_.exploration = fields.find("explore", read_exploration);
    const std::array tables{fields.find("table"), fields.find("tables")};
    const std::optional<Cursor> expect = fields.find("expect");
    const Cursor timeline = fields.require("timeline");
    fields.refuse_others();

    if (timeline.items().empty()) timeline.fail("there are no events. Add one.");
    time_.zone = scenario_.zone;
    time_.origin = time_(Fields{timeline.items()[0], "the first event"}.require("at"));
    for (const std::optional<Cursor>& list : tables) {
      if (!list) continue;
      for (const Cursor table : list->items()) add_table(read_table(table, time_), table);
    }
    if (scenario_.tables.empty()) add_table(default_table(), root);
    so_far_ = at_start_;
    scenario_.expectations = read_expect(expect);
    if (scenario_.exploration && expect) check_search_expectations(*expect);
    for (const Cursor event : timeline.items()) scenario_.timeline.push_back(read_event(event));
    std::ranges::move(idle_expectations(scenario_), std::back_inserter(scenario_.warnings));
    return std::move(scenario_);
  }

 private:
  std::vector<Expectation> read_expect(std::optional<Cursor> node) {
    std::vector<Expectation> expectations = read_expectations(node, time_);
    if (node && expectations.empty()) {
      scenario_.warnings.push_back({node->line(), "this 'expect' is empty, so it checks nothing."});
    }
    return expectations;
  }

  void check_search_expectations(Cursor expect) const {
    for (const Expectation& expectation : scenario_.expectations) {
      if (expectation.what == Observable::violation) continue;
      expect.fail("a search has many endings, so it can expect only a 'violation'.");
    }
  }

  void add_table(TableSpec table, Cursor node) {
    add_up(tables_, 1, max_tables, "table", node);
    add_up(rows_, std::ssize(table.rows), max_rows, "row", node);
    const std::string uuid = uuid_of(table);
    if (!uuid.empty() && !uuids_.insert(uuid).second) {
      node.fail("two tables are " + in_quotes(uuid) + ". Give each its own 'name' or 'uuid'.");
    }
    for (const Snapshot& snapshot : table.metadata.snapshots) snapshot_ids_.insert(snapshot.id);
    at_start_.add(table);
    scenario_.tables.push_back(std::move(table));
  }

  [[nodiscard]] std::size_t table_named(const std::string& name, Cursor place) const {
    const std::vector<std::size_t> found = tables_named(scenario_, name);
    if (found.size() == 1) return found[0];
    if (found.size() > 1) {
      place.fail("several tables are named " + in_quotes(name) + ". Add its database, as in db.t.");
    }
    const auto names = scenario_.tables | std::views::transform(&TableSpec::name) |
                       std::ranges::to<std::vector<std::string>>();
    place.fail(
        fmt::format("there is no table {}. {}Use one of these, or give a table that 'name': {}.",
                    in_quotes(name), did_you_mean(name, names), join(names, ", ")));
  }

  void choose_table(Fields& fields, std::optional<Cursor> statement, Event& event) const {
    if (is_fleet_wide(event.verb) || event.verb > Verb::work) return;
    const std::string named = statement ? table_in_statement(event) : "";
    if (const auto table = fields.find("table")) {
      event.table = table_named(table->text(), *table);
    } else if (!named.empty()) {
      event.table = table_named(named, *statement);
    } else if (scenario_.tables.size() == 1) {
      event.table = 0;
    }
  }

  void name_job(Fields& fields, Event& event) {
    if (event.verb == Verb::resume) {
      const Cursor job = fields.require("job");
      event.job = job.text();
      if (event.job.starts_with("job:") || job_names_.contains(event.job)) return;
      const std::vector<std::string> names(job_names_.begin(), job_names_.end());
      job.fail("no earlier event names a job " + in_quotes(event.job) + ". " +
               did_you_mean(event.job, names) + "Name it with 'job' where it starts.");
    }
    const std::optional<Cursor> job = starts_job(event.verb) ? fields.find("job") : std::nullopt;
    if (!job) return;
    event.job = read_name(*job);
    if (event.recurrence || !event.starts_one_job()) {
      job->fail("this event starts several jobs. Give it one 'table', and no 'every'.");
    }
    if (snapshot_ids_.contains(event.job) || !job_names_.insert(event.job).second) {
      job->fail("another job or a snapshot is named " + in_quotes(event.job) + ". Rename one.");
    }
  }

  Event read_event(Cursor node) {
    Event event{.line = node.line()};
    Fields fields{node, "this event"};
    const std::optional<Cursor> at = fields.find("at");
    event.at = at ? time_(*at) : time_.origin.value_or(Instant{});
    if (at && event.at < time_.origin) {
      at->fail("this precedes the event above. List the events in order of time.");
    }
    time_.origin = event.at;
    choose_table(fields, read_verb_and_statement(fields, event), event);
    read_arguments(fields, time_, event);
    if (event.verb != Verb::settle && !scenario_.exploration) {
      read_disturbances(fields, event);
      event.recurrence = read_recurrence(fields, time_, event.at);
    }
    if (!scenario_.exploration) {
      event.expectations = read_expect(fields.find("expect"));
    }
    name_job(fields, event);
    fields.refuse_others();
    const Cursor verb = fields.require("do");
    check_event(event, verb);
    check_statement(event, verb);
    if (!snapshot_named_by(event).empty()) {
      check_snapshot(event, fields.require(event.verb == Verb::write ? "branch" : "snapshot"));
    }
    so_far_.add(event);
    return event;
  }

  void check_snapshot(const Event& event, Cursor place) const {
    // A search may put the read before the event that makes its snapshot.
    const bool may_be_first = scenario_.exploration && event.verb == Verb::read;
    const SnapshotNames& names = may_be_first ? at_start_ : so_far_;
    const std::string& name = snapshot_named_by(event);
    if (names.has(name)) return;
    place.fail(fmt::format("no table or earlier event has a snapshot or ref {}. {}State it first.",
                           in_quotes(name), names.hint_for(name)));
  }

  void check_event(const Event& event, Cursor place) {
    if (scenario_.exploration && !starts_job(event.verb)) {
      place.fail("a search itself resumes jobs, works and settles. Remove this event.");
    }
    if (event.verb == Verb::untag && event.ref == main_branch)
      place.fail("'main' must stay. Name another ref.");
    for (std::size_t index = 0; index < scenario_.tables.size() && !event.rows.empty(); ++index) {
      if (event.table.value_or(index) != index) continue;
      check_labels(event.rows, scenario_.tables[index], place);
    }
    add_up(rows_, std::ssize(event.rows), max_rows, "row", place);
    std::int64_t jobs = event.verb == Verb::settle ? 100 : 1;
    if (event.recurrence) jobs += (event.recurrence->through - event.at) / event.recurrence->every;
    if (!event.table) jobs *= std::ssize(scenario_.tables);
    add_up(jobs_, jobs, max_jobs, "job", place);
    if (event.until && starts_job(event.verb))
      add_up(pauses_, jobs, max_pauses, "paused job", place);
  }

  Scenario scenario_;
  TimeReader time_;
  std::set<std::string> uuids_;
  std::set<std::string> job_names_;
  std::set<std::string> snapshot_ids_;
  SnapshotNames at_start_;
  SnapshotNames so_far_;
  std::int64_t tables_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t jobs_ = 0;
  std::int64_t pauses_ = 0;
};

}  // namespace

Scenario read_scenario(const std::string& text, std::string_view file, Player player) {
  const Tree tree = parse_yaml(text, file);
  return ScenarioReader{}.read(Cursor{tree}, player);
}

}  // namespace retsim::sim
