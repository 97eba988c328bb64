#pragma once

#include "model/analyzer/rules.hpp"

// The details of a ruling, once rule_on has made it: which reason, until when, and whether the
// table has stalled. The first two never schedule an operation, and the third always does.
namespace retsim {

// Requires an operation that is running or held.
Ruling why_occupied(const AnalyzerRules& rules, const Strategy& strategy, const TableFacts& table);
Ruling why_waiting(const TableFacts& table, Instant wait_end);
Ruling why_due(const TableFacts& table, Standing standing, bool breaker_open, bool waited);

// For a table that is to be scheduled: the last instant at which something still held it back, or
// an analyzer gave it an operation. Nothing if it has neither a result nor an operation.
std::optional<Instant> due_since(const AnalyzerRules& rules, const Strategy& strategy,
                                 const TableFacts& table, Reason reason);

}  // namespace retsim
