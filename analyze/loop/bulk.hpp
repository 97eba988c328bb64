#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "analyze/loop/zeroed_array.hpp"
#include "model/analyzer/row_source.hpp"
#include "model/analyzer/rules.hpp"

namespace retsim {

struct ScheduledTable {
  TableNames names;
  Reason reason{};
  Instant due_since;  // The time of the analysis, if the rows do not say.
};

struct StalledTable {
  TableNames names;
  Reason reason{};
  Instant since;
};

// One strategy's decisions on the fleet.
struct StrategyOutcome {
  std::string operation_type;
  std::array<std::uint64_t, reason_count> tables_by_reason{};
  std::vector<ScheduledTable> scheduled;  // Sorted by UUID within each pass.
  std::vector<StalledTable> stalled;      // Longest stall first within each pass.
};

struct Analysis {
  Instant now;
  std::uint64_t tables = 0;  // Those that the filter admits.
  std::vector<StrategyOutcome> outcomes;
  std::uint64_t queries = 0;  // Since the source was opened.
  std::uint64_t rows = 0;
  std::uint64_t unmatched_rows = 0;  // Operations and results of other tables or types.
  std::vector<ZeroedBytes> text;     // Owns the names above.
  // Whether a decision depends on rows that may be copies: an open breaker counts two failures with
  // equal timestamps, or two operations of a table have the same id.
  bool may_have_duplicate_rows = false;
};

enum class QueryPlan : std::uint8_t {
  one_pass,     // Three queries for each strategy, whatever the variant. It decides the same.
  as_modelled,  // The passes that the variant itself makes.
};

// The bulk loop. Throws Error at a bad row, or if the rules refuse one.
Analysis analyze(const AnalyzerRules& rules, RowSource& source, const Filter& filter, Instant now,
                 QueryPlan plan = QueryPlan::one_pass);

}  // namespace retsim
