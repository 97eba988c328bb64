#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// One table's rows in the optimizer's database. The judge also needs to know what its jobs really
// did.
struct OptimizerRows {
  std::vector<OperationRow> operations;
  std::vector<HistoryRow> history;
  int running_jobs = 0;
  // When a job last reported that it had done all it may: it succeeded, or stopped for a reason
  // that it stated and that no fault caused.
  std::optional<Instant> maintained_at;

  // Null if there is no such row, or if it is no longer in that status.
  Operation* find(std::string_view id, OperationStatus status);
  // Whether it was claimed, and has no result.
  [[nodiscard]] bool is_unanswered(const Operation& operation) const;
  // Archives the oldest result and its operation once there are enough that no decision depends on
  // them. Otherwise each simulated day would cost more than the one before.
  void add_result(HistoryRow result, int strikes);
};
std::uint64_t fingerprint_of(const OptimizerRows& optimizer);

}  // namespace retsim::sim
