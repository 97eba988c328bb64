#include <fmt/core.h>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/schedule.hpp"

namespace retsim {
namespace {

constexpr ViolationKind not_opted_in{"a table that is not opted in was scheduled"};
constexpr ViolationKind success_wait_cut{"the wait after a success was cut short"};
constexpr ViolationKind failure_wait_cut{"the wait after a failure was cut short"};
constexpr ViolationKind breaker_ignored{"an open breaker was ignored"};
constexpr ViolationKind second_attempt{"an open breaker let a second attempt through"};

void nothing_is_inserted_without_the_opt_in(const ScheduleDecision& decision, Judge& judge) {
  if (decision.table.is_opted_in) return;
  judge.tested();
  if (!decision.inserted) return;
  judge.violated(not_opted_in, "An operation was inserted for a table that is not opted in.");
}

void nothing_is_inserted_during_a_wait(const ScheduleDecision& decision, Judge& judge) {
  const TableStatus& table = decision.table;
  if (!table.latest_result) return;
  const Instant result_at = table.latest_result->at;
  const bool succeeded = table.latest_result->status == ResultStatus::success;
  const Duration wait = succeeded ? table.strategy.success_wait : table.strategy.failure_wait;
  const bool must_wait = table.now - result_at <= wait;
  const bool is_blocked =
      table.is_breaker_open && table.now - result_at < table.strategy.breaker_wait;
  if (!must_wait && !is_blocked) return;
  judge.tested();
  if (!decision.inserted) return;
  if (must_wait) {
    const ViolationKind kind = succeeded ? success_wait_cut : failure_wait_cut;
    judge.violated(
        kind,
        fmt::format(
            "An operation was inserted although the latest {} was {}, and more than {} must pass.",
            succeeded ? "success" : "failure", table.ago(result_at), to_text(wait)));
    return judge.lost(kind, "", result_at + wait - table.now);
  }
  judge.violated(breaker_ignored,
                 fmt::format("An operation was inserted after {} failures in a row, the last {}; "
                             "the breaker allows one attempt after {}.",
                             table.failures_in_a_row, table.ago(result_at),
                             to_text(table.strategy.breaker_wait)));
  judge.lost(breaker_ignored, "", result_at + table.strategy.breaker_wait - table.now);
}

// An attempt that timed out was the one attempt all the same.
void open_breaker_allows_one_attempt(const Replacement& replacement, Judge& judge) {
  const TableStatus& table = replacement.table;
  if (!table.is_breaker_open) return;
  for (const Operation& attempt : table.timed_out) {
    if (table.now - attempt.created_at >= table.strategy.breaker_wait) continue;
    judge.violated(second_attempt,
                   fmt::format("An operation was inserted although the breaker let one through {}.",
                               table.ago(attempt.created_at)));
  }
}

}  // namespace

Definition define::cadence_respected() {
  return {
      .name = "cadence-respected",
      .statement =
          "No operation starts before its interval, without the opt-in, or through an open "
          "breaker.",
      .kinds = {not_opted_in, success_wait_cut, failure_wait_cut, breaker_ignored, second_attempt},
      .checks = {nothing_is_inserted_without_the_opt_in, nothing_is_inserted_during_a_wait,
                 open_breaker_allows_one_attempt}};
}

}  // namespace retsim
