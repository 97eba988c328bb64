#include "model/analyzer/reasons.hpp"

#include <algorithm>
#include <cassert>

namespace retsim {

Ruling why_occupied(const AnalyzerRules& rules, const Strategy& strategy, const TableFacts& table) {
  bool pending = false;
  std::optional<Instant> running_until;
  std::optional<Instant> held_too_long;  // When the oldest held one would have timed out.
  for (const OperationFacts& operation : rules.operations_that_count(table)) {
    const Instant end = operation.scheduled_at.value_or(operation.created_at) + strategy.timeout;
    const Standing standing = rules.standing(strategy, table, operation);
    if (standing == Standing::running) running_until = std::max(running_until, {end});
    if (standing == Standing::held) {
      pending |= operation.status == OperationStatus::pending;
      held_too_long = std::min(held_too_long.value_or(end), end);
    }
  }
  assert(running_until || held_too_long);
  if (!held_too_long) return {Reason::operation_running, running_until};

  // The table has stalled once a new operation is due as well.
  const std::optional<Instant> overdue = std::max(held_too_long, rules.wait_end(strategy, table));
  return {.reason = pending ? Reason::operation_pending : Reason::operation_held,
          .stalled_since = table.now > overdue ? overdue : std::nullopt};
}

Ruling why_waiting(const TableFacts& table, Instant wait_end) {
  const bool succeeded = table.latest.value().status == ResultStatus::success;
  return {succeeded ? Reason::success_wait : Reason::failure_wait, wait_end};
}

Ruling why_due(const TableFacts& table, Standing standing, bool breaker_open, bool waited) {
  if (breaker_open) return {Reason::breaker_attempt};
  if (standing == Standing::timed_out) return {Reason::replaces_timed_out};
  if (!table.latest) return {Reason::never_run};
  return {waited ? Reason::wait_over : Reason::wait_skipped};
}

std::optional<Instant> due_since(const AnalyzerRules& rules, const Strategy& strategy,
                                 const TableFacts& table, Reason reason) {
  assert(schedules(reason));
  std::optional<Instant> since = rules.wait_end(strategy, table);
  const auto not_before = [&](std::optional<Instant> end) { since = std::max(since, end); };
  if (table.latest) not_before(table.latest->at);
  if (reason == Reason::breaker_attempt) not_before(rules.breaker_end(strategy, table));
  for (const OperationFacts& operation : table.operations) {
    not_before(operation.scheduled_at.value_or(operation.created_at));
    if (operation.scheduled_at && rules.standing(strategy, table, operation) == Standing::timed_out)
      not_before(*operation.scheduled_at + strategy.timeout);
  }
  return since;
}

}  // namespace retsim
