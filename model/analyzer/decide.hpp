#pragma once

#include <span>
#include <vector>

#include "model/analyzer/rules.hpp"

// The steps of the analyzer's decide(), which rules.hpp declares.
namespace retsim {

// From one table's rows to its facts; the bulk loop folds the same facts from a stream. The first
// gives one for each of the request's operations, in order, and the second views those.
std::vector<OperationFacts> operation_facts(const ScheduleRequest& request);
TableFacts table_facts(const Strategy& strategy, const ScheduleRequest& request,
                       std::span<const OperationFacts> operations);

// A wait or a timeout holds up to and including its end.
inline bool has_passed(Instant end, const TableFacts& table) { return table.now > end; }

}  // namespace retsim
