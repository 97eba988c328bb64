// The proposed revision's runner in ordinary C++: load the rows, group them in hash maps keyed by
// the UUID's text, then visit each table. It shares no logic with retsim. Upstream has the database
// sort all history; sorting each opted-in table's rows, as here, is quicker.

#include <algorithm>
#include <unordered_map>

#include "bench/analyzer/contestants.hpp"

namespace retsim::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view type = "ORPHAN_FILES_DELETION";
constexpr std::string_view opt_in = "maintenance.optimizer.ofd.enabled";
constexpr std::size_t strikes = 5;

bool is_due(const std::vector<HistoryRow>& newest_first, Instant now) {
  if (newest_first.empty()) return true;
  const HistoryRow& latest = newest_first.front();
  return now - latest.at > (latest.status == ResultStatus::success ? 24h : 1h);
}

bool should_schedule(const Operation* current, const std::vector<HistoryRow>& newest_first,
                     Instant now) {
  if (current == nullptr) return is_due(newest_first, now);
  if (current->status == OperationStatus::canceled) return true;
  if (current->status != OperationStatus::scheduled) return false;
  if (!newest_first.empty()) return is_due(newest_first, now);
  return !current->scheduled_at || now - *current->scheduled_at > 6h;
}

bool is_broken(const std::vector<HistoryRow>& newest_first) {
  return newest_first.size() >= strikes &&
         std::all_of(newest_first.begin(), newest_first.begin() + strikes,
                     [](const HistoryRow& row) { return row.status == ResultStatus::failed; });
}

}  // namespace

std::vector<std::string> select_plainly(const FleetRequest& fleet) {
  std::unordered_map<std::string, Operation> current;
  for (const FleetOperation& operation : fleet.operations) {
    if (operation.operation_type != type) continue;
    Operation& newest = current.try_emplace(operation.table_uuid, operation.row).first->second;
    if (operation.row.created_at > newest.created_at) newest = operation.row;
  }
  std::unordered_map<std::string, std::vector<HistoryRow>> history;
  for (const FleetResult& result : fleet.history) {
    if (result.operation_type == type) history[result.table_uuid].push_back(result.row);
  }

  std::vector<std::string> selected;
  for (const FleetTable& table : fleet.tables) {
    const auto enabled = table.properties.find(opt_in);
    if (enabled == table.properties.end() || enabled->second != "true") continue;
    std::vector<HistoryRow>& rows = history[table.uuid];
    std::ranges::sort(rows, std::greater{}, &HistoryRow::at);
    const auto operation = current.find(table.uuid);
    if (should_schedule(operation == current.end() ? nullptr : &operation->second, rows,
                        fleet.now) &&
        !is_broken(rows))
      selected.push_back(table.name);
  }
  return selected;
}

}  // namespace retsim::bench
