#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "reports/compose/audit.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/scenario/from_request.hpp"

namespace retsim::reports {
namespace {

[[noreturn]] void too_large(const std::string& name) {
  throw Error{
      fmt::format("{}: as a scenario it would be larger than the limit of {} bytes, because "
                  "each snapshot lists all its files. Use --format json.",
                  printable(name), with_commas(sim::max_scenario_bytes))};
}

// Checked first, because a large table's text would not fit in memory.
bool is_surely_too_large(const VacuumRequest& request) {
  std::size_t bytes = 0;
  const auto overflows_with = [&](std::string_view path) {
    bytes += relative_path(path, request.table.location).size() + 2;
    return bytes > sim::max_scenario_bytes;
  };
  for (const Snapshot& snapshot : request.table.snapshots) {
    if (std::ranges::any_of(files_needed(request.table, snapshot), overflows_with)) return true;
  }
  return std::ranges::any_of(request.listing, overflows_with, &ListedFile::path);
}

// No data file is opened, so each partition gets the first and the last row that its bounds allow.
sim::TableSpec rows_table(const audit::RetentionFindings& retention,
                          const RetentionRequest& request) {
  sim::TableSpec table{.name = "rows",
                       .settings = {sim::Keep{request.policy.count, request.policy.granularity},
                                    request.policy.zone},
                       .column = request.column.kind,
                       .pattern = request.column.pattern};
  const auto width_of = [](std::optional<Unit> width) {
    return width ? std::optional{std::max(*width, Unit::hour)} : std::nullopt;
  };
  table.settings.width = width_of(request.column.width);
  for (const audit::PartitionFate& partition : retention.partitions) {
    if (partition.begin && partition.begin < partition.end) {
      const auto width =
          partition.width == request.column.width ? std::nullopt : width_of(partition.width);
      table.rows.push_back({.at = partition.first_row.value_or(*partition.begin), .width = width});
      table.rows.push_back(
          {.at = partition.last_row.value_or(*partition.end - Duration{1}), .width = width});
    } else if (partition.value && !partition.width && !to_text(*partition.value).empty()) {
      table.rows.push_back({.label = to_text(*partition.value)});
    }
  }
  return table;
}

}  // namespace

// The simulator writes rows into files of its own, so they go in a second table, and the first
// keeps exactly the real table's snapshots and files.
std::string audit_scenario(const audit::Table& table, const audit::Findings& findings) {
  if (is_surely_too_large(table.state)) too_large(findings.name);
  const std::string of_vacuum = scenario_text(table.state, "The table " + findings.name);
  if (of_vacuum.size() > sim::max_scenario_bytes) too_large(findings.name);
  sim::Scenario scenario = sim::read_scenario(of_vacuum, findings.name);
  scenario.tables.at(0).name = "files";
  scenario.timeline.at(0).table = 0;
  if (table.runners.size() > 1) {
    // Orphan removal comes first, so that both runners see the snapshots that the audit saw.
    scenario.timeline.push_back(scenario.timeline.at(0));
    scenario.timeline.at(0).runner = table.runners.back();
  }
  if (const auto& request = findings.retention.request) {
    scenario.tables.push_back(rows_table(findings.retention, *request));
    scenario.timeline.push_back({.at = findings.now, .verb = sim::Verb::retention, .table = 1});
  }
  std::string text;
  for (const std::string& note : findings.notes) text += "# " + printable(note) + "\n";
  for (const audit::Doubt& doubt : findings.doubts)
    text += "# " + printable(fmt::format("Cannot tell: {}: {}", doubt.file, doubt.cause)) + "\n";
  text += write_scenario(scenario);
  if (text.size() > sim::max_scenario_bytes) too_large(findings.name);
  return text;
}

}  // namespace retsim::reports
