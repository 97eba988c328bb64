// The stages and settings of the reference analyzer.

#include "model/analyzer/rules.hpp"

#include <algorithm>

#include "model/analyzer/decide.hpp"

namespace retsim {
namespace {

Standing reference_standing(const Strategy& strategy, const TableFacts& table,
                            const OperationFacts& operation) {
  if (operation.reported) return Standing::finished;
  switch (operation.status) {
    case OperationStatus::pending:
      return Standing::held;
    case OperationStatus::scheduling:
    case OperationStatus::scheduled:
      // If the time of the claim is not recorded, no timeout could ever end it.
      return !operation.scheduled_at ||
                     has_passed(*operation.scheduled_at + strategy.timeout, table)
                 ? Standing::timed_out
                 : Standing::running;
    case OperationStatus::canceled:
    case OperationStatus::unknown:
      break;
  }
  return Standing::finished;
}

std::optional<Instant> reference_wait_end(const Strategy& strategy, const TableFacts& table) {
  if (!table.latest || table.latest->status == ResultStatus::unknown) return std::nullopt;
  const bool succeeded = table.latest->status == ResultStatus::success;
  return table.latest->at + (succeeded ? strategy.success_wait : strategy.failure_wait);
}

// An attempt that timed out counts as a failed one. Otherwise an open breaker would let another
// through at every timeout.
std::optional<Instant> reference_breaker_end(const Strategy& strategy, const TableFacts& table) {
  Instant last_attempt = table.latest.value().at;
  for (const OperationFacts& operation : table.operations) {
    if (reference_standing(strategy, table, operation) == Standing::timed_out)
      last_attempt = std::max(last_attempt, operation.created_at);
  }
  return last_attempt + strategy.breaker_wait;
}

}  // namespace

Strategy orphan_files_deletion() {
  using std::chrono::hours;
  return {.operation_type = "ORPHAN_FILES_DELETION",
          .opt_in_property = "maintenance.optimizer.ofd.enabled",
          .success_wait = hours{24},
          .failure_wait = hours{1},
          .timeout = hours{6},
          .strikes = 5,
          .breaker_wait = hours{24}};
}

const Strategy* strategy_for(const AnalyzerRules& rules, const std::optional<std::string>& type) {
  const auto found = std::ranges::find_if(rules.strategies, [&](const Strategy& strategy) {
    return !type || strategy.operation_type == *type;
  });
  return found == rules.strategies.end() ? nullptr : &*found;
}

AnalyzerRules::AnalyzerRules()
    : strategies{orphan_files_deletion()},
      admit([](const TableFacts&) {}),
      operations_that_count([](const TableFacts& table) { return table.operations; }),
      standing(reference_standing),
      wait_end(reference_wait_end),
      breaker_end(reference_breaker_end),
      // Deciding again inside the insert's transaction refuses it if the table has an unfinished
      // operation, and also if a rival's operation has come and gone since the plan was made.
      insert([](const AnalyzerRules& rules, const ScheduleRequest& rows, const ScheduleReply&) {
        return decide(rules, rows);
      }),
      passes([](RowSource&, const Filter& run) { return std::vector{run}; }),
      pass_of([](const Filter& run, const TableNames&) { return run; }),
      sees_operation([](const Filter&, const TableNames&) { return true; }) {}

}  // namespace retsim
