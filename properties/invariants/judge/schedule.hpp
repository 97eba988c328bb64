#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analyzer/fleet_request.hpp"
#include "model/analyzer/strategy.hpp"
#include "properties/invariants/judge/judge.hpp"

// What the invariants observe of the analyzer.
namespace retsim {

// An operation may be inserted late, by less than this. Any later, and the table has stalled.
inline constexpr Duration allowed_lateness = std::chrono::hours{1};

// Where one table stands at one moment, read from its rows and the strategy's settings.
struct TableStatus {
  TableStatus(const ScheduleRequest& rows, const Strategy& settings);

  struct LiveOperation {
    OperationStatus status;
    Instant since;
  };
  // Something for which the table had to wait.
  struct Delay {
    enum class Cause : std::uint8_t { result, breaker, scheduling_claim, scheduled_claim };
    Cause cause;
    Instant end;
  };

  // "3 h ago"
  [[nodiscard]] std::string ago(Instant at) const;

  const Strategy& strategy;
  Instant now;
  bool is_opted_in = false;  // If not, nothing below is filled in.
  bool is_in_doubt = false;  // Its rows can be read in two ways, so it need not be scheduled.
  std::optional<HistoryRow> latest_result;
  std::int64_t failures_in_a_row = 0;
  bool is_breaker_open = false;
  std::vector<LiveOperation> live;
  std::vector<Operation> timed_out;  // Claimed, with no result, and no longer live.
  std::optional<Delay> last_delay;
  std::vector<std::string_view> probes;
};

// Whether an operation was inserted for the table.
struct ScheduleDecision {
  const TableStatus& table;
  bool inserted;
};

// An insert for a table with operations that timed out. The protocol leaves open what becomes of
// those, so only a variant is held to this.
struct Replacement {
  const TableStatus& table;
  const std::vector<Operation>& cancelled;
  bool must_cancel;
};

// The decisions on one table's rows in two orders.
struct ReorderedRows {
  bool inserted;
  bool inserted_in_reverse;
};

// What one pass over a fleet selected, and what the one-table rule selects from the same rows.
struct FleetSelection {
  const FleetRequest& fleet;
  const std::vector<Selection>& in_bulk;
  const std::vector<Selection>& singly;
  bool is_reversed;  // The pass got the rows in reverse order.
};

// The queries of a pass, before and after some databases of one table each are added.
struct FleetGrowth {
  std::uint64_t queries_before;
  std::uint64_t queries_after;
  int added_databases;
};

namespace schedule_probe {
inline constexpr std::string_view at_wait = "analyzer: a result exactly one wait old";
inline constexpr std::string_view at_timeout = "analyzer: an operation exactly one timeout old";
inline constexpr std::string_view tied_results = "analyzer: a success and a failure at one instant";
inline constexpr std::string_view four_failures = "analyzer: exactly four failures in a row";
inline constexpr std::string_view old_failures = "analyzer: a long run of failures, days old";
inline constexpr std::string_view replacement_owed =
    "analyzer: a timed-out operation must be replaced";
inline constexpr std::string_view foreign_result =
    "analyzer: a live operation predates another's result";
}  // namespace schedule_probe

}  // namespace retsim
