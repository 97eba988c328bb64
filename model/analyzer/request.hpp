#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/table_properties.hpp"
#include "model/time/instant.hpp"

namespace retsim {

enum class OperationStatus : std::uint8_t { pending, scheduling, scheduled, canceled, unknown };
enum class ResultStatus : std::uint8_t { success, failed, unknown };

// "PENDING", "SUCCESS", "UNKNOWN".
std::string_view name_of(OperationStatus status);
std::string_view name_of(ResultStatus status);
// Any text but the exact name of a status is `unknown`.
OperationStatus operation_status_named(std::string_view name);
ResultStatus result_status_named(std::string_view name);

struct Operation {
  std::optional<std::string> id;
  OperationStatus status = OperationStatus::pending;
  Instant created_at;
  std::optional<Instant> scheduled_at;

  bool operator==(const Operation&) const = default;
};

struct HistoryRow {
  std::optional<std::string> id;
  ResultStatus status = ResultStatus::success;
  Instant at;

  bool operator==(const HistoryRow&) const = default;
};

// One table's rows for one operation type, in any order.
struct ScheduleRequest {
  Instant now;
  TableProperties properties;
  std::vector<Operation> operations;
  std::vector<HistoryRow> history;
  std::optional<std::string> operation_type;  // The first strategy's, if absent.

  bool operator==(const ScheduleRequest&) const = default;
};

struct ScheduleReply {
  bool schedule = false;
  std::string reason;
  // The timed-out operations to cancel in the step that inserts. Not part of the protocol.
  std::vector<Operation> cancels;

  bool operator==(const ScheduleReply&) const = default;
};

}  // namespace retsim
