#pragma once

#include <string>
#include <vector>

#include "analyze/loop/bulk.hpp"
#include "model/derivation.hpp"

namespace retsim {

struct TableStudy {
  Analysis analysis;  // Of that table alone; queries and rows are those of the whole source.
  std::string name;   // "sales.orders"
  std::vector<Derivation> derivations;  // One for each of the analysis's outcomes.
};

// Finds one table by its UUID, "database.table" or its name, and derives each strategy's decision.
// Throws Error unless exactly one table that the filter admits matches.
TableStudy study_table(const AnalyzerRules& rules, RowSource& source, const Filter& filter,
                       const std::string& wanted, Instant now);

}  // namespace retsim
