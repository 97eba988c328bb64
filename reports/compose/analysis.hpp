#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "analyze/loop/table_study.hpp"

namespace retsim::reports {

struct AnalysisReport {
  TableStudy study;  // With no name and no derivations if the whole fleet was analyzed.
  std::string source;
  std::string variant;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::chrono::duration<double> elapsed{};
  std::uint64_t peak_memory_bytes = 0;
  Duration overdue_after{};

  [[nodiscard]] bool is_overdue(const ScheduledTable& table) const {
    return study.analysis.now - table.due_since > overdue_after;
  }
  // The scheduled tables that an analyzer should have reached by now, longest due first.
  [[nodiscard]] std::vector<const ScheduledTable*> overdue(const StrategyOutcome& outcome) const;
};

}  // namespace retsim::reports
