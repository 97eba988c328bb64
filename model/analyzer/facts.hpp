#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "model/analyzer/request.hpp"

// What a decision needs to know of a table, and what it concludes. The one-table rule finds these
// facts in a table's rows; the bulk loop folds them from a stream.
namespace retsim {

struct OperationFacts {
  Instant created_at;
  std::optional<Instant> scheduled_at;
  OperationStatus status = OperationStatus::pending;
  bool reported = false;  // Its own result is recorded.
};

struct LatestResult {
  ResultStatus status = ResultStatus::success;
  Instant at;
};

struct TableFacts {
  Instant now;
  bool opted_in = false;
  std::span<const OperationFacts> operations;
  std::optional<LatestResult> latest;
  int failures_in_a_row = 0;  // Counted only up to the number that opens the breaker.
};

// What an existing operation means for a new one, from the least blocking to the most.
enum class Standing : std::uint8_t {
  finished,
  timed_out,  // To be cancelled when it is replaced.
  running,    // Blocks until it reports or times out.
  held,       // Blocks, and no timeout will end that.
};

enum class Reason : std::uint8_t {
  never_run,
  wait_over,
  wait_skipped,
  replaces_timed_out,
  breaker_attempt,
  // Those above schedule an operation.
  no_uuid,
  not_opted_in,
  operation_pending,
  operation_running,
  operation_held,
  breaker_open,
  success_wait,
  failure_wait,
};
inline constexpr std::size_t reason_count = 13;

constexpr bool schedules(Reason reason) { return reason < Reason::no_uuid; }
// "breaker-open"
std::string_view name_of(Reason reason);
// "the breaker is open"
std::string_view statement_of(Reason reason);

struct Ruling {
  Reason reason = Reason::never_run;
  // The last instant at which the reason holds, if time alone will end it.
  std::optional<Instant> until;
  // Set if the table should have had an operation by now, and is not merely waiting its turn.
  std::optional<Instant> stalled_since;
};

}  // namespace retsim
