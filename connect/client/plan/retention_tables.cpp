// Tables for retention, each at one moment beside a clock change or a month's end.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "connect/client/plan/tables.hpp"
#include "model/time/time_text.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/invariants/judge/promise.hpp"

namespace retsim::client {
namespace {

RetentionRequest policy_of(const char* zone, std::int64_t count, Unit unit, ColumnKind column) {
  const Pattern pattern = default_pattern(std::min(unit, Unit::day));
  return {.policy = {count, unit, Zone::named(zone)},
          .column = {column, column == ColumnKind::label ? pattern : Pattern{}}};
}

// Both ends of the partitions beside the promise, and of two that are overdue. Each row gets a
// file.
std::set<Instant> telling_rows(const RetentionRequest& run) {
  const Instant promise = oldest_protected(run);
  const Duration period = average_length(run.policy.granularity);
  std::set<Instant> rows{run.now};
  for (const Instant row :
       {promise, promise - Duration{1}, promise - 2 * period, promise - 4 * period}) {
    rows.insert({row, first_row_of_partition(row, run), last_row_of_partition(row, run)});
  }
  rows.erase(rows.upper_bound(run.now), rows.end());
  return rows;
}

Race retention_race(const RetentionRequest& run) {
  Race race = blank_race(
      JobKind::retention,
      fmt::format("Keeping {} in {}", periods_text(run.policy), run.policy.zone_or_utc().id()),
      run.now);
  sim::TableSpec& table = race.table();
  table.settings.keep = sim::Keep{run.policy.count, run.policy.granularity};
  table.settings.zone = run.policy.zone;
  table.column = run.column.kind;
  table.pattern = run.column.pattern;
  for (const Instant row : telling_rows(run)) table.rows.push_back({row});
  return race;
}

// In years for which every release of the zone database agrees.
std::vector<OffsetChange> settled_changes(const Zone& zone) {
  const Instant from = parse_instant("2010-01-01T00:00:00Z");
  const Instant to = parse_instant("2019-01-01T00:00:00Z");
  std::vector<OffsetChange> changes;
  std::ranges::copy_if(
      zone.changes(), std::back_inserter(changes),
      [&](const OffsetChange& change) { return change.at >= from && change.at < to; });
  return changes;
}

RetentionRequest random_run(Choices& choices) {
  const char* const zone = choices.one_of(
      {"Europe/London", "Australia/Lord_Howe", "America/Sao_Paulo", "America/St_Johns",
       "America/Havana", "Pacific/Apia", "Asia/Kolkata", "Asia/Kathmandu", "Asia/Tokyo", "UTC"});
  const Unit unit = choices.one_of({Unit::hour, Unit::day, Unit::day, Unit::month, Unit::year});
  const std::int64_t count =
      unit > Unit::day ? choices.between(1, 2) : choices.one_of({1, 2, 24, 30});
  RetentionRequest run =
      policy_of(zone, count, unit, choices.one_of({ColumnKind::label, ColumnKind::instant}));
  const std::vector<OffsetChange> changes = settled_changes(run.policy.zone_or_utc());
  if (changes.empty() || (unit > Unit::day && choices.one_in(2))) {
    const Instant month_end = parse_instant(
        choices.one_of({"2016-03-01T00:00:00Z", "2017-04-01T00:00:00Z", "2018-01-01T00:00:00Z"}));
    const std::chrono::hours margin{30};
    run.now = choices.from(steps_between(run, month_end - margin, month_end + margin));
  } else {
    run.now = choices.from(steps_around(run, choices.from(changes)));
  }
  return run;
}

// A cutoff that is too late is most so at the start of a period, or else at its very end.
void add_steps(const RetentionRequest& policy, std::vector<ServedTable>& tables) {
  const std::vector<OffsetChange> changes = settled_changes(policy.policy.zone_or_utc());
  for (const OffsetChange& change : std::span{changes}.last(2)) {
    RetentionRequest run = policy;
    for (const Instant now : steps_around(run, change)) {
      run.now = floor<std::chrono::seconds>(now);
      const Duration reach = 2 * average_length(run.policy.granularity);
      if (now >= change.at && now <= change.at + reach) tables.push_back({retention_race(run)});
    }
  }
}

}  // namespace

std::vector<ServedTable> retention_tables(Effort effort, Choices& choices) {
  constexpr const char* familiar = "America/Los_Angeles";
  std::vector<ServedTable> tables;
  for (const ColumnKind column : {ColumnKind::instant, ColumnKind::label}) {
    RetentionRequest run = policy_of(familiar, 2, Unit::day, column);
    run.now = usual_now;
    const bool is_raced = column == ColumnKind::instant || effort != Effort::quick;
    tables.push_back({retention_race(run), is_raced});
    // An earlier snapshot, for a rival to go back to.
    TableMetadata& history = tables.back().race.table().metadata;
    history.snapshots = {{.id = "empty", .at = run.now - std::chrono::days{30}}};
    history.refs[main_branch] = {"empty"};
    tables.push_back({retention_race(run)});
    tables.back().race.table().rows.push_back({.is_null = true});
    tables.back().race.scenario.title += ", with a NULL row";
  }
  for (const Unit unit : {Unit::day, Unit::hour}) {
    for (const ColumnKind column : {ColumnKind::label, ColumnKind::instant}) {
      add_steps(policy_of(familiar, 1, unit, column), tables);
    }
  }
  // Here a clock change moves midnight into another UTC day, or an hour across the half hour.
  add_steps(policy_of("Europe/London", 1, Unit::day, ColumnKind::instant), tables);
  add_steps(policy_of("Australia/Lord_Howe", 1, Unit::hour, ColumnKind::instant), tables);
  for (int left = std::array{40, 300, 3000}.at(static_cast<std::size_t>(effort)); left > 0;
       --left) {
    RetentionRequest run = random_run(choices);
    run.now = floor<std::chrono::seconds>(run.now);
    tables.push_back({retention_race(run)});
  }
  return tables;
}

}  // namespace retsim::client
