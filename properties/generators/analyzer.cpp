// Tables and fleets for the analyzer. A rule shows only when every other rule would let the table
// through, so most tables are opted in and nearly due, with ages on or beside a boundary.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "properties/gate/property.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/generators/random.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/invariants/judge/schedule.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr Instant plain_now{1'768'003'200s};  // 2026-01-10T00:00:00Z
constexpr Duration one_year = 8760h;

Duration up_to(Choices& choices, Duration limit) {
  return Duration{choices.between(0, limit.count())};
}

Instant any_now(Choices& choices) {
  return choices.one_in(2) ? plain_now + up_to(choices, 30 * one_year) : plain_now;
}

// On a boundary, just beside it, or just late enough that the table must be scheduled.
Duration near_boundary(Choices& choices, Duration boundary) {
  return boundary + choices.one_of<Duration>({allowed_lateness, 0us, 0us, 1us, -1us, -1s, -1min,
                                              -20min, allowed_lateness + 1min});
}

Duration any_age(Choices& choices, std::initializer_list<Duration> boundaries) {
  const std::int64_t kind = choices.between(0, 9);
  if (kind < 3) return choices.one_of<Duration>({25h, 1min, 3h, 49h, 720h, one_year, 0us, -30h});
  if (kind < 8) return near_boundary(choices, choices.from(boundaries));
  return up_to(choices, kind == 8 ? 8h : 72h);
}

TableProperties any_properties(Choices& choices) {
  const std::string key = orphan_files_deletion().opt_in_property;
  TableProperties properties;
  if (choices.one_in(6)) properties["write.format.default"] = choices.one_of({"orc", "true"});
  if (!choices.one_in(8)) {
    properties[key] = opted_in_value;
  } else if (choices.one_in(2)) {
    properties[key] =
        choices.one_of({"false", "TRUE", "True", " true", "true ", "", "1", "yes", "untrue"});
  } else if (!choices.one_in(4)) {
    properties[choices.one_of<std::string>({key + ".x", "x." + key, key + " ",
                                            "maintenance.optimizer.OFD.enabled",
                                            "maintenance.optimizer.enabled"})] = opted_in_value;
  }
  return properties;
}

// Each row is older than the one before it, or as old.
void add_older(Choices& choices, ResultStatus status, std::vector<HistoryRow>& history) {
  const auto gap = choices.one_of<Duration>({2h, 0us, 1us, 25h, 2h, 720h});
  history.push_back({.status = status, .at = history.back().at - gap});
}

std::vector<HistoryRow> any_history(Choices& choices, Instant now) {
  using enum ResultStatus;
  std::vector<HistoryRow> history;
  const std::int64_t shape = choices.between(0, 7);
  if (shape < 2) return history;
  if (shape < 4) {
    history.push_back({.status = success, .at = now - any_age(choices, {24h, 24h, 16h})});
    // A success must close the breaker.
    for (auto older = choices.one_of({0, 0, 1, 5, 6}); older > 0; --older)
      add_older(choices, failed, history);
  } else {
    const int run = shape < 6 ? choices.one_of({1, 1, 2, 3}) : choices.one_of({5, 4, 5, 4, 6, 11});
    history.push_back({.status = failed, .at = now - any_age(choices, {1h, run < 5 ? 1h : 24h})});
    for (int i = 1; i < run; ++i) add_older(choices, failed, history);
  }
  if (!choices.one_in(2)) return history;
  add_older(choices, success, history);
  for (auto older = choices.one_of({0, 1, 5}); older > 0; --older)
    add_older(choices, choices.one_in(5) ? success : failed, history);
  return history;
}

Operation any_operation(Choices& choices, const ScheduleRequest& table) {
  using enum OperationStatus;
  Operation operation{
      .status = choices.one_of({scheduled, pending, scheduling, canceled, scheduled, canceled})};
  const Instant claimed = table.now - any_age(choices, {6h});
  operation.created_at = claimed - choices.one_of<Duration>({0us, 1min, 1min, 7h, 72h});
  // Without ids, a result at the very instant of creation is the operation's own.
  if (!table.history.empty() && choices.one_in(4)) {
    const Instant beside = table.history.front().at + choices.one_of<Duration>({0us, 1us, -1us});
    operation.created_at = std::min(beside, claimed);
  }
  // A refused launch leaves `scheduled_at` on a pending row.
  const bool is_claimed = operation.status == scheduling || operation.status == scheduled;
  if (is_claimed != choices.one_in(is_claimed ? 12 : 3)) operation.scheduled_at = claimed;
  return operation;
}

// Some operations get a result of their own, and are moved to before it.
void assign_ids(Choices& choices, ScheduleRequest& table) {
  for (std::size_t i = 0; i < table.history.size(); ++i)
    table.history[i].id = fmt::format("op{}", 10 + i);
  for (std::size_t i = 0; i < table.operations.size(); ++i) {
    Operation& operation = table.operations[i];
    operation.id = fmt::format("op{}", 1 + i);
    if (i >= table.history.size() || !choices.one_in(3)) continue;
    const Instant started = table.history[i].at - choices.one_of<Duration>({1min, 0us, 7h});
    table.history[i].id = operation.id;
    operation.created_at = started;
    if (operation.scheduled_at) operation.scheduled_at = started;
  }
}

template <typename Row>
void shuffle(Choices& choices, std::vector<Row>& rows) {
  if (!choices.one_in(2)) return;
  for (std::int64_t i = 0; i + 1 < std::ssize(rows); ++i)
    std::swap(rows[i], rows[choices.between(i, std::ssize(rows) - 1)]);
}

ScheduleRequest any_table(Choices& choices, Instant now) {
  ScheduleRequest table{.now = now};
  table.properties = any_properties(choices);
  table.history = any_history(choices, now);
  for (auto count = choices.one_of({0, 0, 1, 1, 1, 2, 2, 3}); count > 0; --count)
    table.operations.push_back(any_operation(choices, table));
  if (choices.one_in(2)) assign_ids(choices, table);
  shuffle(choices, table.history);
  return table;
}

// What no analyzer writes, but a database may hold: unknown statuses and rows that lost their ids.
void damage(Choices& choices, ScheduleRequest& table) {
  for (Operation& operation : table.operations) {
    if (choices.one_in(4)) operation.status = OperationStatus::unknown;
    if (choices.one_in(3)) operation.id.reset();
  }
  for (HistoryRow& row : table.history) {
    if (choices.one_in(6)) row.status = ResultStatus::unknown;
    if (choices.one_in(3)) row.id.reset();
  }
}

std::string any_uuid(Choices& choices, std::int64_t number) {
  const std::string canonical = fmt::format("00000000-0000-4000-8000-{:012x}", 10 + number);
  // One option is the previous table's UUID in upper case, which must count as another table.
  return choices.one_of<std::string>(
      {canonical, canonical, canonical, fmt::format("t{}", number), canonical + "-copy",
       fmt::format("00000000-0000-4000-8000-{:012X}", 9 + number), ""});
}

void add_table(Choices& choices, std::int64_t number, FleetRequest& fleet) {
  ScheduleRequest rows = any_table(choices, fleet.now);
  if (choices.one_in(6)) damage(choices, rows);
  const FleetTable table{any_uuid(choices, number), choices.one_of({"sales", "ads"}),
                         fmt::format("t{}", choices.between(1, 3)), rows.properties};
  const auto any_type = [&] {
    return choices.one_in(10) ? "OTHER" : orphan_files_deletion().operation_type;
  };
  for (const Operation& row : rows.operations) {
    fleet.operations.push_back({table.uuid, choices.one_in(6) ? "old" : table.database,
                                choices.one_in(6) ? "old" : table.name, any_type(), row});
  }
  for (const HistoryRow& row : rows.history) fleet.history.push_back({table.uuid, any_type(), row});
  // Rows outlive a table that is dropped.
  if (fleet.tables.empty() || !choices.one_in(10)) fleet.tables.push_back(table);
}

FleetRequest any_fleet(Choices& choices) {
  FleetRequest fleet{.now = any_now(choices)};
  const std::int64_t tables = choices.between(1, 5);
  for (std::int64_t number = 1; number <= tables; ++number) add_table(choices, number, fleet);
  shuffle(choices, fleet.history);

  const FleetTable& wanted = choices.from(fleet.tables);
  if (choices.one_in(4)) fleet.filter.database = wanted.database;
  if (choices.one_in(5)) fleet.filter.table = wanted.name;
  if (choices.one_in(8) && !wanted.uuid.empty()) fleet.filter.uuid = wanted.uuid;
  if (choices.one_in(5))
    fleet.filter.operation_type =
        choices.one_in(4) ? "OTHER" : orphan_files_deletion().operation_type;
  return fleet;
}

}  // namespace

ScheduleRequest any_schedule(Choices& choices) { return any_table(choices, any_now(choices)); }

std::vector<Property> analyzer_properties() {
  using namespace schedule_probe;
  std::vector<Property> properties{
      {.name = "random schedules",
       .bounds = "One table with up to 3 operations and 17 results, with and without ids, in two "
                 "row orders; ages on and beside every wait and timeout. A table may be scheduled "
                 "less than 1 h late.",
       .brief = "any ages",
       .invariants = invariants_with<Check<ScheduleDecision>, Check<ReorderedRows>>(),
       .probes = {at_wait, at_timeout, tied_results, four_failures, old_failures, replacement_owed,
                  foreign_result},
       .quick_cases = 5000,
       .generate = [](Choices& choices) { return schedule_case(any_schedule(choices)); }}};
  add_unusual_schedules(properties, properties.front().invariants);
  properties.push_back(
      {.name = "random fleets",
       .bounds = "Up to 5 such tables under the four filters, with renames, null and irregular "
                 "UUIDs, unknown statuses, and rows of other types and of dropped tables.",
       .brief = "up to 5 tables, 4 filters",
       .invariants = invariants_with<Check<ScheduleDecision>, Check<Replacement>,
                                     Check<FleetSelection>, Check<FleetGrowth>>(),
       .quick_cases = 1000,
       .in_protocol = false,
       .generate = [](Choices& choices) { return fleet_case(any_fleet(choices)); }});
  return properties;
}

}  // namespace retsim
