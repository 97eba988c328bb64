#include "model/analyzer/wording.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "model/analyzer/decide.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

struct ReasonWords {
  std::string_view name;
  std::string_view statement;
};

constexpr std::array<ReasonWords, reason_count> reason_words{{
    {"never-run", "it has never been maintained"},
    {"wait-over", "the wait after its latest result is over"},
    {"wait-skipped", "no wait applies to it"},
    {"replaces-timed-out", "its operation timed out"},
    {"breaker-attempt", "the open breaker lets one attempt through"},
    {"no-uuid", "it has no UUID"},
    {"not-opted-in", "it is not opted in"},
    {"operation-pending", "an operation is waiting for the scheduler"},
    {"operation-running", "an operation is running"},
    {"operation-held", "an operation blocks it and will never time out"},
    {"breaker-open", "the breaker is open"},
    {"success-wait", "it succeeded recently"},
    {"failure-wait", "it failed recently"},
}};

std::string_view words_for(Standing standing) {
  switch (standing) {
    case Standing::finished:
      return "taken as finished";
    case Standing::timed_out:
      return "timed out";
    case Standing::running:
      return "blocks until it reports or times out";
    case Standing::held:
      break;
  }
  return "blocks, with no timeout";
}

// Waits are whole minutes long, so a fraction of a second is shown only close to a whole minute.
std::string length_text(Duration length) {
  using namespace std::chrono;
  const bool is_exact =
      length % 1s == 0s || length < 1min || abs(length - round<minutes>(length)) < 1s;
  return is_exact ? to_text(length) : "about " + to_text(floor<seconds>(length));
}

void derive_operations(const AnalyzerRules& rules, const Strategy& strategy,
                       const TableFacts& table, const Zone& zone, Derivation& steps) {
  const std::span<const OperationFacts> counted = rules.operations_that_count(table);
  constexpr std::size_t most_shown = 10;
  std::size_t left_out = 0;
  for (const OperationFacts& operation : table.operations) {
    const bool counts =
        &operation >= counted.data() && &operation < counted.data() + counted.size();
    const Standing standing = rules.standing(strategy, table, operation);
    if (table.operations.size() > most_shown && (!counts || standing == Standing::finished)) {
      ++left_out;
      continue;
    }
    steps.push_back({fmt::format("{} operation", name_of(operation.status)),
                     "created " + time_with_age(operation.created_at, table.now, zone),
                     fmt::format("{}; {}", operation.reported ? "has its result" : "has no result",
                                 counts ? words_for(standing) : "not looked at")});
    if (!counts || (standing != Standing::running && standing != Standing::timed_out)) continue;
    steps.push_back(
        operation.scheduled_at
            ? Fact{"timeout after",
                   time_with_age(*operation.scheduled_at + strategy.timeout, table.now, zone),
                   to_text(strategy.timeout) + " from when the scheduler claimed it"}
            : Fact{"timeout after", "at once", "the time of its claim is not recorded"});
  }
  if (left_out > 0)
    steps.push_back({"not shown", count_of(left_out, "operation"), "finished, or not looked at"});
}

void derive_history(const AnalyzerRules& rules, const Strategy& strategy, const TableFacts& table,
                    const Zone& zone, Derivation& steps) {
  if (!table.latest) {
    steps.push_back({"latest result", "none", "so there is no wait"});
    return;
  }
  const auto [status, at] = *table.latest;
  steps.push_back({"latest result",
                   fmt::format("{} at {}", name_of(status), time_with_age(at, table.now, zone))});
  const std::optional<Instant> wait_end = rules.wait_end(strategy, table);
  steps.push_back(wait_end ? Fact{"due after", time_with_age(*wait_end, table.now, zone),
                                  fmt::format("more than {} must pass", to_text(*wait_end - at))}
                           : Fact{"due after", "at once", "no wait applies"});
  if (table.failures_in_a_row == 0) return;

  const bool open = table.failures_in_a_row == strategy.strikes;
  steps.push_back({"breaker", open ? "open" : "closed",
                   fmt::format("{} in a row; it opens at {}",
                               count_of(table.failures_in_a_row, "failure"), strategy.strikes)});
  if (!open) return;
  const std::optional<Instant> end = rules.breaker_end(strategy, table);
  steps.push_back({"next attempt after", end ? time_with_age(*end, table.now, zone) : "never"});
}

}  // namespace

std::string_view name_of(Reason reason) {
  return reason_words.at(static_cast<std::size_t>(reason)).name;
}

std::string_view statement_of(Reason reason) {
  return reason_words.at(static_cast<std::size_t>(reason)).statement;
}

std::string no_strategy_text(const ScheduleRequest& request) {
  return "no strategy has the type " + in_quotes(request.operation_type.value_or(""));
}

std::string to_text(const Ruling& ruling) {
  std::string words{statement_of(ruling.reason)};
  if (ruling.until) words += fmt::format("; nothing until after {}", to_text(*ruling.until));
  if (ruling.stalled_since)
    words += fmt::format("; stalled since {}", to_text(*ruling.stalled_since));
  return words;
}

std::string time_with_age(Instant at, Instant now, const Zone& zone) {
  const std::string length = length_text(std::chrono::abs(now - at));
  const std::string age = at == now ? "now" : at < now ? length + " ago" : "in " + length;
  return fmt::format("{}, {}", local_and_utc(at, zone), age);
}

Derivation derive(const AnalyzerRules& rules, const ScheduleRequest& request, const Zone& zone) {
  const Strategy* strategy = strategy_for(rules, request.operation_type);
  if (strategy == nullptr) return {};
  const std::vector<OperationFacts> operations = operation_facts(request);
  const TableFacts table = table_facts(*strategy, request, operations);
  Derivation steps{
      {"now", local_and_utc(request.now, zone)},
      {"opted in", table.opted_in ? "yes" : "no",
       fmt::format("{} must be exactly '{}'", strategy->opt_in_property, opted_in_value)}};
  if (!table.opted_in) return steps;
  derive_operations(rules, *strategy, table, zone, steps);
  derive_history(rules, *strategy, table, zone, steps);
  return steps;
}

}  // namespace retsim
