#include "properties/invariants/judge/schedule.hpp"

#include <algorithm>

#include "model/time/time_text.hpp"

namespace retsim {
namespace {

using Cause = TableStatus::Delay::Cause;

enum class HasResult : std::uint8_t { no, perhaps, yes };

void note_delay(TableStatus& table, Cause cause, Instant end) {
  if (!table.last_delay || end > table.last_delay->end) table.last_delay = {cause, end};
}

std::optional<Instant> latest(ResultStatus status, const ScheduleRequest& rows) {
  std::optional<Instant> found;
  for (const HistoryRow& row : rows.history) {
    if (row.status == status) found = std::max(found, {row.at});
  }
  return found;
}

// `since` is the time of the last result that was not a failure.
void read_failures(const ScheduleRequest& rows, Instant last_failure, std::optional<Instant> since,
                   TableStatus& table) {
  const auto failures = std::ranges::count_if(rows.history, [&](const HistoryRow& row) {
    return row.status == ResultStatus::failed && row.at > since;
  });
  if (failures == 4) table.probes.push_back(schedule_probe::four_failures);
  if (failures > 4 && rows.now - last_failure > std::chrono::days{2}) {
    table.probes.push_back(schedule_probe::old_failures);
  }
  table.failures_in_a_row = failures;
  table.is_breaker_open = table.strategy.strikes > 0 && failures >= table.strategy.strikes;
  if (!table.is_breaker_open) return;
  // Any operation may have been the one attempt that the breaker let through.
  Instant attempted = last_failure;
  for (const Operation& operation : rows.operations) {
    attempted = std::max(attempted, operation.scheduled_at.value_or(operation.created_at));
  }
  note_delay(table, Cause::breaker, attempted + table.strategy.breaker_wait);
}

void read_results(const ScheduleRequest& rows, TableStatus& table) {
  const std::optional<Instant> success = latest(ResultStatus::success, rows);
  const std::optional<Instant> failure = latest(ResultStatus::failed, rows);
  const std::optional<Instant> unknown = latest(ResultStatus::unknown, rows);
  const std::optional<Instant> last = std::max(success, failure);
  if (unknown) table.is_in_doubt = true;
  if (!last || unknown >= last) return;
  if (success == failure) table.probes.push_back(schedule_probe::tied_results);

  const bool succeeded = success == last;
  const Duration wait = succeeded ? table.strategy.success_wait : table.strategy.failure_wait;
  table.latest_result = {.status = succeeded ? ResultStatus::success : ResultStatus::failed,
                         .at = *last};
  if (rows.now - *last == wait) table.probes.push_back(schedule_probe::at_wait);
  note_delay(table, Cause::result, *last + wait);
  if (!succeeded) read_failures(rows, *last, std::max(success, unknown), table);
}

// Where only one of two rows has an id, a later result may or may not be the operation's own.
HasResult has_result(const Operation& operation, const ScheduleRequest& rows) {
  HasResult answer = HasResult::no;
  for (const HistoryRow& row : rows.history) {
    const bool is_later = row.at >= operation.created_at;
    if (row.id.has_value() != operation.id.has_value()) {
      if (is_later) answer = HasResult::perhaps;
    } else if (row.id ? row.id == operation.id : is_later) {
      return HasResult::yes;
    }
  }
  return answer;
}

void add_live(const Operation& operation, Instant since, const ScheduleRequest& rows,
              TableStatus& table) {
  table.live.push_back({operation.status, since});
  if (std::ranges::any_of(rows.history,
                          [&](const HistoryRow& row) { return row.at >= operation.created_at; })) {
    table.probes.push_back(schedule_probe::foreign_result);
  }
}

void read_operation(const Operation& operation, const ScheduleRequest& rows, TableStatus& table) {
  if (operation.status == OperationStatus::canceled) return;
  const HasResult result = has_result(operation, rows);
  const bool is_pending = operation.status == OperationStatus::pending;
  // The scheduler will launch a pending row whatever history says, so waiting for it is no stall.
  if (operation.status == OperationStatus::unknown || (is_pending && result != HasResult::no)) {
    table.is_in_doubt = true;
    return;
  }
  if (is_pending) return add_live(operation, operation.created_at, rows, table);
  if (result == HasResult::yes) return;

  const Instant claimed = operation.scheduled_at.value_or(operation.created_at);
  const Instant timeout = claimed + table.strategy.timeout;
  const bool is_scheduling = operation.status == OperationStatus::scheduling;
  note_delay(table, is_scheduling ? Cause::scheduling_claim : Cause::scheduled_claim, timeout);
  if (result == HasResult::perhaps) return;
  if (!operation.scheduled_at || rows.now > timeout) return table.timed_out.push_back(operation);
  if (rows.now == timeout) table.probes.push_back(schedule_probe::at_timeout);
  add_live(operation, claimed, rows, table);
}

}  // namespace

TableStatus::TableStatus(const ScheduleRequest& rows, const Strategy& settings)
    : strategy(settings), now(rows.now) {
  const auto opt_in = rows.properties.find(strategy.opt_in_property);
  is_opted_in = opt_in != rows.properties.end() && opt_in->second == opted_in_value;
  if (!is_opted_in) return;
  read_results(rows, *this);
  for (const Operation& operation : rows.operations) read_operation(operation, rows, *this);
}

std::string TableStatus::ago(Instant at) const {
  if (at == now) return "just now";
  return at > now ? to_text(at - now) + " from now" : to_text(now - at) + " ago";
}

}  // namespace retsim
