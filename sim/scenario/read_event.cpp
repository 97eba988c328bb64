#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "sim/scenario/readers.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::sim {
namespace {

constexpr Duration max_skew = std::chrono::days{36'525};

// A verb, a runner, or a whole statement.
void read_verb(Cursor node, Event& event) {
  const std::string typed = lower_case(node.text());
  const std::string first_word = typed.substr(0, typed.find_first_of(" \t\n"));
  if (first_word != typed && (first_word == "vacuum" || first_word == "alter")) {
    event.verb = first_word == "vacuum" ? Verb::vacuum : Verb::alter;
    event.statement = trim(node.text());
    return;
  }
  const std::vector<std::string> runners = runner_names();
  std::vector<std::string_view> names(verb_names.begin(), verb_names.end());
  names.insert(names.end(), runners.begin() + 1, runners.end());
  const std::size_t index = node.choice(names);
  event.verb = index < verb_names.size() ? static_cast<Verb>(index) : Verb::vacuum;
  if (index >= verb_names.size()) event.runner = runner_named(names[index]);
}

struct ArgumentReader {
  void read(Cursor given, std::optional<Instant>& at) const { at = time(given); }
  static void read(Cursor given, std::optional<Duration>& age) { age = read_duration(given); }
  static void read(Cursor given, std::optional<std::int64_t>& number) { number = given.integer(); }
  static void read(Cursor given, bool& is_set) { is_set = given.boolean(); }

  void operator()(const RunnerArgument& argument, auto& field) const {
    if (!argument.is_for(runner)) return;
    if (const auto given = fields.find(argument.scenario_key)) read(*given, field);
  }

  Fields& fields;
  const TimeReader& time;
  Runner runner;
};

void read_destination(Fields& fields, Event& event) {
  if (const auto staged = fields.find("staged")) event.staged = staged->boolean();
  const std::optional<Cursor> branch = fields.find("branch");
  if (!branch) return;
  if (event.staged) branch->fail("a staged write is on no branch. Remove 'staged' or 'branch'.");
  event.ref = branch->text();
}

std::string read_expected(Observable what, Cursor value, const TimeReader& time) {
  switch (what) {
    case Observable::ran_at:
    case Observable::promise:
    case Observable::cutoff:
    case Observable::inserted_at:
      return to_text(time(value));
    case Observable::inserted:
    case Observable::rows:
      return std::to_string(value.integer_in(0, INT64_MAX));
    case Observable::outcome:
      return std::string{outcome_names.at(value.choice(outcome_names))};
    default:
      return value.text();
  }
}

}  // namespace

std::optional<Cursor> read_verb_and_statement(Fields& fields, Event& event) {
  const Cursor verb = fields.require("do");
  read_verb(verb, event);
  if (!event.statement.empty()) return verb;
  const bool is_command = event.verb == Verb::vacuum && event.runner == Runner::command;
  if (!is_command && event.verb != Verb::alter) return {};
  const std::optional<Cursor> statement =
      is_command ? fields.find("statement") : fields.require("statement");
  event.statement = statement ? statement->text() : "VACUUM t";
  return statement;
}

void read_arguments(Fields& fields, const TimeReader& time, Event& event) {
  const Verb verb = event.verb;
  if (verb == Verb::vacuum)
    for_each_runner_argument(ArgumentReader{fields, time, event.runner}, event);
  if (verb == Verb::set) event.settings = read_settings(fields);
  if (verb == Verb::tag || verb == Verb::branch || verb == Verb::untag) {
    event.ref = fields.require("name").text();
  }
  if (verb == Verb::write || verb == Verb::overwrite) event.rows = read_rows(fields, time);
  if (verb == Verb::write) read_destination(fields, event);
  if (verb == Verb::tag || verb == Verb::branch || verb == Verb::read) {
    event.snapshot = fields.text("snapshot").value_or("");
  }
  if (verb == Verb::rollback || verb == Verb::publish) {
    const Cursor snapshot = fields.require("snapshot");
    event.snapshot = snapshot.text();
    if (event.snapshot.empty()) snapshot.fail("this is empty. Name a snapshot or a ref.");
  }
  if (verb == Verb::analyze) {
    event.filter = {fields.text("operation_type"), fields.text("database"),
                    fields.text("table_name"), fields.text("uuid")};
  }
}

void read_disturbances(Fields& fields, Event& event) {
  const std::span<const Step> steps = steps_of(event.verb);
  if (const auto until = fields.find("until")) {
    std::vector<std::string_view> names;
    for (const Step step : steps) names.push_back(name_of(step));
    event.until = steps[until->choice(names)];
  }
  if (const auto fault = fields.find("fault")) {
    event.fault = static_cast<Fault>(fault->choice(fault_names));
    if (std::ranges::none_of(steps, [&](Step step) { return can_strike(event.fault, step); })) {
      fault->fail(fmt::format("{} strikes no step of '{}'. Choose another fault.",
                              name_of(event.fault), name_of(event.verb)));
    }
  }
  if (const auto skew = fields.find("skew")) {
    event.skew = skew->parse([](std::string_view text) {
      return parse_duration(text.starts_with('+') ? text.substr(1) : text);
    });
    if (std::chrono::abs(*event.skew) > max_skew) skew->fail("the limit is 100 years. Give less.");
  }
}

std::optional<Recurrence> read_recurrence(Fields& fields, const TimeReader& time, Instant first) {
  const std::optional<Cursor> every = fields.find("every");
  if (!every) return {};
  static constexpr std::array<std::string_view, 2> in_gap{"run-late", "skip"};
  static constexpr std::array<std::string_view, 2> in_overlap{"run-once", "run-twice"};
  Recurrence recurrence{.every = read_duration(*every, std::chrono::seconds{1})};
  const Cursor through = fields.require("through");
  recurrence.through = time(through);
  if (recurrence.through < first) through.fail("this precedes the first run. Move it later.");
  if (const auto rule = fields.find("skipped_hour")) {
    recurrence.skips_gap = rule->choice(in_gap) == 1;
  }
  if (const auto rule = fields.find("repeated_hour")) {
    recurrence.repeats_overlap = rule->choice(in_overlap) == 1;
  }
  return recurrence;
}

std::vector<Expectation> read_expectations(std::optional<Cursor> node, const TimeReader& time) {
  std::vector<Expectation> expectations;
  if (!node) return expectations;
  Fields fields{*node, "an expectation"};
  for (std::size_t index = 0; index < observable_names.size(); ++index) {
    const std::optional<Cursor> values = fields.find(observable_names.at(index));
    if (!values) continue;
    if (values->is_null()) values->fail("the value is missing. Write [] to expect none.");
    Expectation expectation{.what = static_cast<Observable>(index), .line = values->line()};
    for (const Cursor value : values->items()) {
      expectation.values.push_back(read_expected(expectation.what, value, time));
    }
    expectations.push_back(std::move(expectation));
  }
  fields.refuse_others();
  return expectations;
}

}  // namespace retsim::sim
