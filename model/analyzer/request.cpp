#include "model/analyzer/request.hpp"

#include <algorithm>
#include <array>

#include "model/analyzer/fleet_request.hpp"

namespace retsim {
namespace {

// In the order of the enumerations, with `unknown` last.
constexpr std::array<std::string_view, 5> operation_names{"PENDING", "SCHEDULING", "SCHEDULED",
                                                          "CANCELED", "UNKNOWN"};
constexpr std::array<std::string_view, 3> result_names{"SUCCESS", "FAILED", "UNKNOWN"};

template <typename Status, typename Names>
Status named(const Names& names, std::string_view name) {
  return static_cast<Status>(std::find(names.begin(), names.end() - 1, name) - names.begin());
}

}  // namespace

std::string_view name_of(OperationStatus status) {
  return operation_names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(ResultStatus status) {
  return result_names.at(static_cast<std::size_t>(status));
}

OperationStatus operation_status_named(std::string_view name) {
  return named<OperationStatus>(operation_names, name);
}

ResultStatus result_status_named(std::string_view name) {
  return named<ResultStatus>(result_names, name);
}

ScheduleRequest rows_of(const FleetRequest& fleet, const FleetTable& table,
                        const std::string& operation_type) {
  ScheduleRequest rows{
      .now = fleet.now, .properties = table.properties, .operation_type = operation_type};
  for (const FleetOperation& operation : fleet.operations) {
    if (operation.table_uuid == table.uuid && operation.operation_type == operation_type)
      rows.operations.push_back(operation.row);
  }
  for (const FleetResult& result : fleet.history) {
    if (result.table_uuid == table.uuid && result.operation_type == operation_type)
      rows.history.push_back(result.row);
  }
  return rows;
}

}  // namespace retsim
