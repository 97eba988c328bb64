// The analyzer: whether a table gets a new maintenance operation now. rules.cpp has the stages.

#include "model/analyzer/decide.hpp"

#include <algorithm>
#include <cassert>
#include <tuple>

#include "model/analyzer/reasons.hpp"
#include "model/analyzer/wording.hpp"

namespace retsim {

ScheduleReply decide(const AnalyzerRules& rules, const ScheduleRequest& request) {
  const Strategy* strategy = strategy_for(rules, request.operation_type);
  if (strategy == nullptr) return {.reason = no_strategy_text(request)};

  const std::vector<OperationFacts> operations = operation_facts(request);
  const TableFacts table = table_facts(*strategy, request, operations);
  const Ruling ruling = rule_on(rules, *strategy, table);

  ScheduleReply reply{.schedule = schedules(ruling.reason), .reason = to_text(ruling)};
  if (reply.schedule && rules.cancels_timed_out) {
    for (std::size_t i = 0; i < operations.size(); ++i) {
      if (rules.standing(*strategy, table, operations[i]) == Standing::timed_out)
        reply.cancels.push_back(request.operations[i]);
    }
  }
  return reply;
}

Ruling rule_on(const AnalyzerRules& rules, const Strategy& strategy, const TableFacts& table) {
  rules.admit(table);
  if (!table.opted_in) return {Reason::not_opted_in};

  Standing standing = Standing::finished;
  for (const OperationFacts& operation : rules.operations_that_count(table)) {
    standing = std::max(standing, rules.standing(strategy, table, operation));
  }
  if (standing >= Standing::running) return why_occupied(rules, strategy, table);

  const bool breaker_open = strategy.strikes > 0 && table.failures_in_a_row >= strategy.strikes;
  if (breaker_open) {
    const std::optional<Instant> end = rules.breaker_end(strategy, table);
    if (!end || !has_passed(*end, table)) {
      return {
          .reason = Reason::breaker_open, .until = end, .stalled_since = table.latest.value().at};
    }
  }
  const std::optional<Instant> wait_end = rules.wait_end(strategy, table);
  if (wait_end && !has_passed(*wait_end, table)) return why_waiting(table, *wait_end);
  return why_due(table, standing, breaker_open, wait_end.has_value());
}

namespace {

// Among results with the same time, a success counts as the newest and a failure as the oldest.
std::vector<LatestResult> newest_first(const std::vector<HistoryRow>& history) {
  std::vector<LatestResult> results;
  results.reserve(history.size());
  for (const HistoryRow& row : history) results.push_back({row.status, row.at});
  std::ranges::sort(results, std::greater{}, [](const LatestResult& result) {
    return std::tuple{result.at, result.status == ResultStatus::success,
                      result.status != ResultStatus::failed};
  });
  return results;
}

}  // namespace

// A result is an operation's own if their ids are equal. If either has no id, it is enough that the
// result is no older.
std::vector<OperationFacts> operation_facts(const ScheduleRequest& request) {
  if (request.operations.empty()) return {};
  std::vector<std::string_view> result_ids;
  std::optional<Instant> latest;
  std::optional<Instant> latest_without_id;
  for (const HistoryRow& result : request.history) {
    latest = std::max(latest, {result.at});
    if (result.id) result_ids.emplace_back(*result.id);
    if (!result.id) latest_without_id = std::max(latest_without_id, {result.at});
  }
  std::ranges::sort(result_ids);

  std::vector<OperationFacts> facts;
  facts.reserve(request.operations.size());
  for (const Operation& operation : request.operations) {
    const bool reported = operation.id ? std::ranges::binary_search(result_ids, *operation.id) ||
                                             latest_without_id >= operation.created_at
                                       : latest >= operation.created_at;
    facts.push_back({operation.created_at, operation.scheduled_at, operation.status, reported});
  }
  return facts;
}

TableFacts table_facts(const Strategy& strategy, const ScheduleRequest& request,
                       std::span<const OperationFacts> operations) {
  const auto opt_in = request.properties.find(strategy.opt_in_property);
  TableFacts table{
      .now = request.now,
      .opted_in = opt_in != request.properties.end() && opt_in->second == opted_in_value,
      .operations = operations};
  for (const LatestResult& result : newest_first(request.history)) {
    if (!table.latest) table.latest = result;
    if (result.status != ResultStatus::failed || table.failures_in_a_row == strategy.strikes) break;
    ++table.failures_in_a_row;
  }
  assert(table.latest.has_value() == !request.history.empty());
  return table;
}

}  // namespace retsim
