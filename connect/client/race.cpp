#include "connect/client/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/tree/fields.hpp"
#include "base/tree/yaml.hpp"
#include "sim/scenario/file_format.hpp"

namespace retsim::client {
namespace {

constexpr std::size_t most_served_files = 5'000;

Value injection_value(const Injection& injection) {
  Value map{{"request", name_of(injection.at.kind)}};
  if (!injection.at.path.empty()) map.add("path", injection.at.path);
  if (injection.at.nth > 1) map.add("nth", injection.at.nth);
  map.add_unless_empty("rivals", list_of(injection.rivals, &sim::Event::job));
  if (injection.fault != nullptr) map.add("fault", injection.fault->name);
  return map;
}

const Fault* read_fault(Cursor node) {
  std::vector<std::string_view> names;
  std::ranges::transform(faults, std::back_inserter(names), &Fault::name);
  return &faults.at(node.choice(names));
}

// Takes its rivals out of `events`.
Injection read_injection(Cursor node, std::vector<sim::Event>& events) {
  Fields fields{node, "an injection"};
  Injection injection{{static_cast<Call::Kind>(fields.require("request").choice(Call::kind_names)),
                       fields.text("path").value_or("")}};
  if (const auto nth = fields.find("nth")) {
    injection.at.nth = static_cast<int>(nth->integer_in(1, 1000));
  }
  for (const Cursor name : fields.items("rivals")) {
    const auto event = std::ranges::find(events, name.text(), &sim::Event::job);
    if (event == events.end() || !sim::starts_job(event->verb) || event->job.empty()) {
      name.fail("no event is left that starts this 'job'. Add one to the timeline.");
    }
    injection.rivals.push_back(*event);
    events.erase(event);
  }
  injection.fault = fields.find("fault", read_fault).value_or(nullptr);
  fields.refuse_others();
  if (injection.fault == nullptr && injection.rivals.empty()) {
    node.fail("nothing is injected. Give 'rivals' or a 'fault'.");
  }
  return injection;
}

bool is_plain(const sim::Event& event, Instant now) {
  return event.at == now && !event.until && event.fault == sim::Fault::none && !event.skew &&
         !event.recurrence && event.expectations.empty();
}

// What a scenario can say but a served table cannot be is refused, and not left out in silence.
void check_servable(const Race& race, Cursor place) {
  const auto require = [&](bool holds, std::string_view remedy) {
    if (!holds) place.fail(fmt::format("this cannot be served to a client. {}", remedy));
  };
  const sim::Scenario& scenario = race.scenario;
  require(scenario.tables.size() == 1, "State one table.");
  require(!scenario.exploration && scenario.expectations.empty(), "Remove 'explore' and 'expect'.");
  const sim::TableSpec& table = race.table();
  const std::string& location = table.metadata.location;
  require(location.starts_with("s3://") && location.find('/', 5) < location.size() - 1 &&
              !location.ends_with('/'),
          "Give the table a 'location' such as s3://lake/db/t.");
  require(
      table.listed_as.empty() && !table.settings.quota && table.column != ColumnKind::wall_clock,
      "Remove 'listed_as', 'quota' and a wall-clock 'column'.");
  std::set<std::string> later_snapshots;
  std::size_t files = table.files.size() + table.rows.size();
  for (const Snapshot& snapshot : table.metadata.snapshots) later_snapshots.insert(snapshot.id);
  for (const Snapshot& snapshot : table.metadata.snapshots) {
    require(!snapshot.unreadable, "Inject a fault in place of 'unreadable'.");
    require(!later_snapshots.contains(snapshot.parent.value_or("")), "List parents first.");
    later_snapshots.erase(snapshot.id);
    files += snapshot.files.size();
  }
  require(files <= most_served_files, "State at most 5,000 files and rows in all.");
  if (race.job == JobKind::retention) {
    require(table.settings.keep.has_value(), "Give the table a 'keep'.");
  } else if (race.job != JobKind::append) {
    require(race.task().older_than.has_value(), "Give the first event an 'older_than'.");
  }
}

}  // namespace

std::string write_race(const Race& race) {
  sim::Scenario scenario = race.scenario;
  for (const Injection& injection : race.injections) {
    std::ranges::copy(injection.rivals, std::back_inserter(scenario.timeline));
  }
  Value client{{"job", name_of(race.job)}};
  client.add_unless_empty("inject", list_of(race.injections, injection_value).as_block());
  Value rest = Value::Map{{"client", std::move(client).as_block()}};
  return sim::write_scenario(scenario) + to_yaml(std::move(rest).as_block()) + '\n';
}

Race read_race(const std::string& text, std::string_view file) {
  Race race{.scenario = sim::read_scenario(text, file, sim::Player::client)};
  const Tree tree = parse_yaml(text, file);
  const Cursor section = Fields{Cursor{tree}, "a scenario for a client"}.require("client");
  std::vector<sim::Event>& timeline = race.scenario.timeline;
  const Instant now = race.task().at;
  if (!std::ranges::all_of(timeline, [&](const auto& event) { return is_plain(event, now); })) {
    section.fail("events here take no later 'at', 'until', 'fault', 'skew', 'every' or 'expect'.");
  }
  std::vector<sim::Event> rivals(timeline.begin() + 1, timeline.end());
  timeline.resize(1);

  Fields fields{section, "'client'"};
  race.job = static_cast<JobKind>(fields.require("job").choice(job_names));
  for (const Cursor node : fields.items("inject")) {
    race.injections.push_back(read_injection(node, rivals));
  }
  fields.refuse_others();
  if (!rivals.empty()) {
    section.fail(
        "every event but the first is a rival. Give it a 'job', and list that in 'inject'.");
  }
  check_servable(race, section);
  return race;
}

std::string point_text(const Point& point) {
  return fmt::format("{}{}{}{}", name_of(point.kind), point.path.empty() ? "" : " ", point.path,
                     point.nth > 1 ? fmt::format(" #{}", point.nth) : "");
}

}  // namespace retsim::client
