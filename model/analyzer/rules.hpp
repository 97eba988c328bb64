#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/analyzer/facts.hpp"
#include "model/analyzer/fleet_request.hpp"
#include "model/analyzer/request.hpp"
#include "model/analyzer/strategy.hpp"

namespace retsim {

class RowSource;

// The settings and stages of the analyzer. The defaults are the reference's; a quirk replaces one.
struct AnalyzerRules {
  AnalyzerRules();

  std::vector<Strategy> strategies;
  bool cancels_timed_out = true;  // Otherwise a timed-out row keeps its status when replaced.

  // One table. `admit` throws Error to refuse its rows.
  std::function<void(const TableFacts&)> admit;
  std::function<std::span<const OperationFacts>(const TableFacts&)> operations_that_count;
  std::function<Standing(const Strategy&, const TableFacts&, const OperationFacts&)> standing;
  // The last instant of the wait after the latest result. Nothing if no wait applies.
  std::function<std::optional<Instant>(const Strategy&, const TableFacts&)> wait_end;
  // The last instant at which an open breaker lets nothing through. Nothing if there is no end.
  std::function<std::optional<Instant>(const Strategy&, const TableFacts&)> breaker_end;

  // What the database does with a `planned` insert, given the rows as they are when it arrives.
  std::function<ScheduleReply(const AnalyzerRules&, const ScheduleRequest& rows,
                              const ScheduleReply& planned)>
      insert;

  // A fleet. A run is split into passes; `pass_of` gives the one in which a table is decided.
  std::function<std::vector<Filter>(RowSource&, const Filter& run)> passes;
  std::function<Filter(const Filter& run, const TableNames& table)> pass_of;
  std::function<bool(const Filter& pass, const TableNames& operation)> sees_operation;
};

// Both throw Error if the rows are refused.
ScheduleReply decide(const AnalyzerRules& rules, const ScheduleRequest& request);
FleetReply decide(const AnalyzerRules& rules, const FleetRequest& request);

// The strategy for an operation type, or the first if none is named. Null if there is no such type.
const Strategy* strategy_for(const AnalyzerRules& rules, const std::optional<std::string>& type);

// The decision that the one-table rule and the bulk loop share.
Ruling rule_on(const AnalyzerRules& rules, const Strategy& strategy, const TableFacts& table);

// The second half of an analyzer's work, after other actors may have moved. If the answer has
// `schedule`, then in one step its `cancels` become CANCELED and a PENDING row is inserted.
inline ScheduleReply insert(const AnalyzerRules& rules, const ScheduleRequest& rows,
                            const ScheduleReply& planned) {
  return rules.insert(rules, rows, planned);
}

}  // namespace retsim
