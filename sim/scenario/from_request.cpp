#include "sim/scenario/from_request.hpp"

#include <set>

#include "model/analyzer/strategy.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim {
namespace {

using namespace sim;

Scenario one_event(TableSpec table, Event event, std::string_view title) {
  return {
      .title = std::string{title}, .tables = {std::move(table)}, .timeline = {std::move(event)}};
}

// The settings that turn a table's default properties into these.
Settings settings_for(const TableProperties& properties) {
  const TableProperties defaults = default_properties();
  Settings settings;
  for (const auto& entry : defaults) settings.properties[entry.first] = std::nullopt;
  for (const auto& [key, value] : properties) {
    const auto usual = defaults.find(key);
    if (usual != defaults.end() && usual->second == value) {
      settings.properties.erase(key);
    } else {
      settings.properties[key] = value;
    }
  }
  return settings;
}

// The same, leaving VACUUM's opt-in at its default.
Settings analyzer_settings_for(const TableProperties& properties) {
  Settings settings = settings_for(properties);
  std::erase_if(settings.properties, [](const auto& entry) {
    return !entry.second && entry.first != analyzer_opt_in_property;
  });
  return settings;
}

Scenario retention_scenario(const RetentionRequest& request, const std::vector<Instant>& rows,
                            std::string_view title) {
  const RetentionPolicy& policy = request.policy;
  const RetentionColumn& column = request.column;
  TableSpec table{.settings = {Keep{policy.count, policy.granularity}, policy.zone, column.width},
                  .column = column.kind,
                  .pattern = column.pattern};
  const bool has_labels = column.kind == ColumnKind::label;
  const Zone zone = policy.zone.value_or(Zone::named("UTC"));
  std::set<std::string> labelled;
  for (const Instant row : rows) {
    table.rows.push_back({.at = row});
    if (has_labels) labelled.insert(column.pattern.format(row, zone));
  }
  if (request.has_null_partition) table.rows.push_back({.is_null = true});
  if (has_labels && column.pattern.disorder().empty()) {
    for (const std::string& label : request.labels) {
      if (labelled.insert(label).second) table.rows.push_back({.label = label});
    }
  }
  Scenario scenario = one_event(table, {.at = request.now, .verb = Verb::retention}, title);
  scenario.session_zone = request.session_zone;
  return scenario;
}

void add_rows(TableSpec& table, const FleetRequest& fleet, const std::string& type) {
  for (const FleetOperation& operation : fleet.operations) {
    if (operation.table_uuid != table.uuid || operation.operation_type != type) continue;
    OperationRow& row = table.operations.emplace_back();
    row.operation = operation.row;
    if (operation.database != table.database) row.database = operation.database;
    if (operation.table != table.name) row.table_name = operation.table;
  }
  for (const FleetResult& result : fleet.history) {
    if (result.table_uuid == table.uuid && result.operation_type == type) {
      table.history.push_back(result.row);
    }
  }
}

}  // namespace

std::string scenario_text(const RetentionRequest& request, const std::vector<Instant>& rows,
                          bool backup, std::string_view title) {
  Scenario scenario = retention_scenario(request, rows, title);
  if (backup) scenario.tables[0].settings.properties[backup_enabled_property] = "true";
  return write_scenario(scenario);
}

std::string scenario_text(const SetPolicyRequest& request, const RetentionRequest& meant,
                          const std::vector<Instant>& rows, std::string_view title) {
  Scenario scenario = retention_scenario(meant, rows, title);
  scenario.timeline.insert(scenario.timeline.begin(),
                           {.at = meant.now, .verb = Verb::alter, .statement = request.statement});
  return write_scenario(scenario);
}

std::string scenario_text(const VacuumRequest& request, std::string_view title) {
  if (request.table.location.empty()) return "";
  TableSpec table{.settings = settings_for(request.table.properties),
                  .metadata = request.table,
                  .files = request.listing,
                  .aliases = request.aliases};
  if (!request.table.properties.contains(analyzer_opt_in_property)) {
    table.settings.properties.erase(analyzer_opt_in_property);
  }
  if (request.out_of_quota) table.settings.quota = 0;
  Event event{.at = request.now, .verb = Verb::vacuum, .runner = request.runner};
  if (request.runner == Runner::command) event.statement = request.statement;
  copy_runner_arguments(request, event);
  Scenario scenario = one_event(table, event, title);
  scenario.session_zone = request.session_zone;
  return write_scenario(scenario);
}

std::string scenario_text(const ScheduleRequest& request, std::string_view title) {
  TableSpec table{.settings = analyzer_settings_for(request.properties),
                  .history = request.history};
  for (const Operation& operation : request.operations) table.operations.push_back({operation});
  const Event event{.at = request.now,
                    .verb = Verb::analyze,
                    .filter = {.operation_type = request.operation_type}};
  return write_scenario(one_event(table, event, title));
}

std::string scenario_text(const FleetRequest& request, std::string_view title) {
  Scenario scenario{.title = std::string{title},
                    .timeline = {{.at = request.now, .verb = Verb::analyze}}};
  scenario.timeline[0].filter = request.filter;
  for (const FleetTable& stats : request.tables) {
    TableSpec table{stats.name, stats.database, stats.uuid,
                    analyzer_settings_for(stats.properties)};
    add_rows(table, request, orphan_files_deletion().operation_type);
    scenario.tables.push_back(std::move(table));
  }
  if (scenario.tables.empty()) scenario.tables.emplace_back().uuid = "";
  return write_scenario(scenario);
}

}  // namespace retsim
