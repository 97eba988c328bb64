#include <fmt/core.h>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "base/tree/yaml.hpp"
#include "model/policies.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/scenario/references.hpp"
#include "sim/scenario/request_fields.hpp"

// Whatever has its default value is left out, so that a counterexample stays short.
namespace retsim::sim {
namespace {

constexpr std::size_t line_width = 90;

std::string keep_text(const Keep& keep) {
  return fmt::format("{} {}{}", keep.count, name_of(keep.granularity), keep.count == 1 ? "" : "s");
}

// The history policy, if the keys `max_age` and `versions` say all that `policies` does.
std::optional<HistoryPolicy> plain_history(const std::string& policies) {
  const HistoryPolicy history = read_history(policies);
  if (history.versions < 0 || write_policies({}, history) != policies) return {};
  return history;
}

void add_settings(Value& map, const Settings& settings) {
  if (settings.keep) map.add("keep", keep_text(*settings.keep));
  if (settings.zone) map.add("zone", settings.zone->id());
  if (settings.width) map.add("width", name_of(*settings.width));
  if (settings.quota) map.add("quota", *settings.quota == no_quota ? Value{} : *settings.quota);
  Value properties = Value::Map{};
  for (const auto& [key, value] : settings.properties) {
    const auto history = key == policies_property && value ? plain_history(*value) : std::nullopt;
    if (history) {
      map.add("max_age", keep_text({history->max_age, history->granularity}));
      if (history->versions != 0) map.add("versions", history->versions);
    } else if (key == backup_enabled_property && (value == "true" || value == "false")) {
      map.add("backup", value);
    } else {
      properties.add(key, value.transform([&](std::string_view text) {
        return std::string{redact_property(key, text)};
      }));
    }
  }
  map.add_unless_empty("properties", std::move(properties));
}

void add_rows(Value& map, const std::vector<RowSpec>& rows) {
  Value::List times;
  Value::List labels;
  for (const RowSpec& row : rows) {
    if (row.is_null) {
      times.emplace_back();
    } else if (!row.at) {
      labels.emplace_back(row.label);
    } else if (row.width) {
      times.push_back({{"from", to_text(*row.at)}, {"width", name_of(*row.width)}});
    } else {
      times.emplace_back(to_text(*row.at));
    }
  }
  map.add_unless_empty("rows", std::move(times)).add_unless_empty("labels", std::move(labels));
}

template <typename Paths>
Value relative_paths(const Paths& paths, const std::string& location) {
  return list_of(paths, [&](std::string_view path) { return relative_path(path, location); });
}

Value snapshots_value(const TableMetadata& table) {
  std::optional<std::string> previous;
  return list_of(table.snapshots, [&](const Snapshot& snapshot) {
    Value map{{"id", snapshot.id}, {"at", to_text(snapshot.at)}};
    if (snapshot.parent != previous) map.add("parent", snapshot.parent);
    map.add_unless_empty("files", relative_paths(files_needed(table, snapshot), table.location));
    if (snapshot.unreadable) map.add("unreadable", true);
    previous = snapshot.id;
    return map;
  });
}

Value refs_value(const TableMetadata& table) {
  Value refs = Value::Map{};
  if (table.snapshots.empty()) return refs;
  if (!table.refs.contains(main_branch)) refs.add(main_branch, {});
  for (const auto& [name, ref] : table.refs) {
    const bool is_main = name == main_branch;
    if (ref != Ref{ref.snapshot, is_main ? RefType::branch : RefType::tag}) {
      refs.add(name, ref_value(ref));
    } else if (!is_main || ref.snapshot != table.snapshots.back().id) {
      refs.add(name, ref.snapshot);
    }
  }
  return refs;
}

void add_storage(Value& map, const TableSpec& table) {
  const TableMetadata& metadata = table.metadata;
  const std::string& listed = table.listed_location();
  Value files = Value::Map{};
  for (const ListedFile& file : table.files) {
    files.add(relative_path(file.path, listed), field_value(file.modified_at));
  }
  Value neighbours = Value::Map{};
  for (const Neighbour& neighbour : metadata.neighbours) {
    neighbours.add(neighbour.name, relative_paths(neighbour.files, listed));
  }
  if (!metadata.location.empty() && metadata.location != default_location(table)) {
    map.add("location", metadata.location);
  }
  if (!table.listed_as.empty()) map.add("listed_as", table.listed_as);
  if (table.catalog != CatalogKind{}) map.add("catalog", name_of(table.catalog));
  map.add_unless_empty("page_size", table.page_size);
  if (table.rows_per_file != 1) map.add("rows_per_file", table.rows_per_file);
  map.add_unless_empty("snapshots", snapshots_value(metadata));
  map.add_unless_empty("refs", refs_value(metadata));
  map.add_unless_empty("files", std::move(files));
  map.add_unless_empty("aliases", table.aliases);
  map.add_unless_empty("metadata_files",
                       relative_paths(metadata.metadata_files, metadata.location));
  map.add_unless_empty("partition_fields", metadata.partition_fields);
  map.add_unless_empty("neighbours", std::move(neighbours));
}

Value operation_value(const OperationRow& row) {
  const Operation& operation = row.operation;
  Value map = Value::Map{};
  map.add_unless_empty("id", operation.id).add("status", name_of(operation.status));
  map.add("created_at", to_text(operation.created_at));
  if (operation.scheduled_at || operation.status != OperationStatus::pending) {
    map.add("scheduled_at", field_value(operation.scheduled_at));
  }
  map.add_unless_empty("database", row.database).add_unless_empty("table_name", row.table_name);
  return map;
}

// A line for each key. A list or a map that is too long for that gets a line for each entry.
Value laid_out(const Value& table) {
  Value block = Value::Map{};
  for (const auto& [key, value] : std::get<Value::Map>(table.data())) {
    const bool is_long = key.size() + yaml_width(value) > line_width;
    block.add(key, is_long ? Value{value}.as_block() : value);
  }
  return std::move(block).as_block();
}

Value table_value(const TableSpec& table) {
  const TableSpec plain;
  Value map = Value::Map{};
  if (table.name != plain.name) map.add("name", table.name);
  if (table.database != plain.database) map.add("database", table.database);
  if (table.uuid) map.add("uuid", table.uuid->empty() ? Value{} : *table.uuid);
  add_settings(map, table.settings);
  if (table.column == ColumnKind::label) map.add("pattern", table.pattern.text());
  if (table.column == ColumnKind::wall_clock) map.add("column", name_of(table.column));
  add_rows(map, table.rows);
  add_storage(map, table);
  map.add_unless_empty("operations", list_of(table.operations, operation_value));
  map.add_unless_empty("history", list_of(table.history, history_value));
  return laid_out(map);
}

void add_verb(Value& map, const Event& event) {
  const std::string keyword = event.verb == Verb::vacuum ? "VACUUM " : "ALTER ";
  if (event.runner != Runner::command) {
    map.add("do", name_of(event.runner));
  } else if (event.statement.starts_with(keyword) && trim(event.statement) == event.statement &&
             syntax_error_in(event).empty()) {
    map.add("do", event.statement);
  } else {
    map.add("do", name_of(event.verb));
    if (event.verb == Verb::vacuum || event.verb == Verb::alter) {
      map.add("statement", event.statement);
    }
  }
}

// `do`, and `table` unless the event would run on the right one without it.
void add_verb_and_table(Value& map, const Scenario& scenario, const Event& event) {
  const std::string named = table_in_statement(event);
  const bool is_on_every_table = !event.table && scenario.tables.size() > 1;
  if (is_on_every_table && !named.empty()) {
    // This is a bare `vacuum`. Its default statement, if written out, would name one table.
    map.add("do", name_of(event.verb));
    return;
  }
  add_verb(map, event);
  if (is_on_every_table) return;
  const std::vector<std::size_t> meant{event.table.value_or(0)};
  if (named.empty() ? scenario.tables.size() == 1 : tables_named(scenario, named) == meant) return;
  const TableSpec& table = scenario.tables.at(meant[0]);
  const bool is_unique = tables_named(scenario, table.name) == meant;
  map.add("table", is_unique ? table.name : table.database + '.' + table.name);
}

void add_arguments(Value& map, const Event& event) {
  add_rows(map, event.rows);
  add_settings(map, event.settings);
  if (event.staged) map.add("staged", true);
  if (!event.ref.empty()) map.add(event.verb == Verb::write ? "branch" : "name", event.ref);
  if (!event.snapshot.empty()) map.add("snapshot", event.snapshot);
  map.add_unless_empty("database", event.filter.database);
  map.add_unless_empty("table_name", event.filter.table);
  map.add_unless_empty("uuid", event.filter.uuid);
  map.add_unless_empty("operation_type", event.filter.operation_type);
  for_each_runner_argument(
      [&](const RunnerArgument& argument, const auto& field) {
        map.add_unless_empty(argument.scenario_key, field_value(field));
      },
      event);
}

Value timeline_value(const Scenario& scenario) {
  std::optional<Instant> previous;
  return list_of(scenario.timeline, [&](const Event& event) {
    Value map = Value::Map{};
    if (event.at != previous) map.add("at", to_text(event.at));
    previous = event.at;
    add_verb_and_table(map, scenario, event);
    if (!event.job.empty()) map.add("job", event.job);
    add_arguments(map, event);
    if (event.until) map.add("until", name_of(*event.until));
    if (event.fault != Fault::none) map.add("fault", name_of(event.fault));
    if (event.skew) map.add("skew", to_text(*event.skew));
    if (const std::optional<Recurrence>& recurrence = event.recurrence) {
      map.add("every", to_text(recurrence->every)).add("through", to_text(recurrence->through));
      if (recurrence->skips_gap) map.add("skipped_hour", "skip");
      if (recurrence->repeats_overlap) map.add("repeated_hour", "run-twice");
    }
    return map;
  });
}

}  // namespace

std::string write_scenario(const Scenario& scenario) {
  Value root{{"version", scenario_version}};
  if (!scenario.title.empty()) root.add("title", scenario.title);
  if (scenario.zone) root.add("zone", scenario.zone->id());
  if (scenario.session_zone != Zone{}) root.add("session_zone", scenario.session_zone.id());
  if (scenario.skew_bound != Duration{}) root.add("skew_bound", to_text(scenario.skew_bound));
  if (scenario.job_limit != default_job_limit) root.add("job_limit", to_text(scenario.job_limit));
  if (scenario.tables.size() > 1) {
    root.add("tables", list_of(scenario.tables, table_value).as_block());
  } else {
    root.add_unless_empty("table", table_value(scenario.tables.at(0)));
  }
  root.add("timeline", timeline_value(scenario).as_block());
  return to_yaml(std::move(root).as_block()) + '\n';
}

}  // namespace retsim::sim
