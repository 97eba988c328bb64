#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "sim/journal.hpp"
#include "sim/reduction.hpp"

namespace retsim::sim {

struct SearchReport {
  std::uint64_t states = 0;
  std::uint64_t moves = 0;
  std::uint64_t dead_ends = 0;  // States in which nothing is left to do. Each was settled.
  std::uint64_t depth = 0;
  bool is_complete = false;

  bool operator==(const SearchReport&) const = default;
};

// Gives the moves that led to a state, as a scenario to replay.
using Path = std::function<Scenario()>;

// Watches one share of a search's moves. Shares are searched side by side and handed in one by one,
// and neither their size nor their order depends on the number of threads.
class Inspector {
 public:
  virtual ~Inspector() = default;

  // It is told of each move once.
  virtual Journal& journal() = 0;
  // Called after each move. False if the search is not to go on from the state that it reached. A
  // copy of `path` can be used until hand_in() returns.
  virtual bool accepts(const Path& path) = 0;
  // False to stop the search.
  virtual bool hand_in() = 0;
};
using MakeInspector = std::function<std::unique_ptr<Inspector>()>;

// Visits the states that the scenario's jobs can reach within its bounds, nearest first, on all
// cores. Throws Error if the scenario has too many jobs or tables.
SearchReport search(const Scenario& scenario, const Rules& rules,
                    const MakeInspector& make_inspector, Reduction reduction = Reduction::on);

}  // namespace retsim::sim
