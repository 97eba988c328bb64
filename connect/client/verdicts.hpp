#pragma once

#include <string>
#include <vector>

#include "connect/client/play.hpp"
#include "properties/result.hpp"

// From the outcome of a race to what a report says of it.
namespace retsim::client {

// A race, and one way in which the client failed it.
struct FailedRace {
  Race race;
  RaceLanes trace;
  Breach breach;
  std::vector<Breach> consequences;  // At most one for each other invariant.

  // The kind of violation, and what was injected: "the main branch was removed, after a rival's
  // rollback".
  [[nodiscard]] std::string cause() const;
  // The breach first. All have its cause, so a report shows them as one defect.
  [[nodiscard]] std::vector<Finding> findings() const;
};

// With no injection, every violation is a failure of its own. Otherwise the most harmful is the
// cause of the rest. Those that are `known` from the run with no injection are left out.
std::vector<FailedRace> failures_in(const Race& race, const Outcome& outcome,
                                    const InvariantSet& selected, const std::vector<Breach>& known);

// The breach of the same invariant and kind, or null.
const Breach* find_like(const Breach& breach, const std::vector<Breach>& breaches);

// Adds the race as a case of each invariant that it put to the test, with its totals and hazards.
void count_race(const Outcome& outcome, const std::string& method, Result& result);
// "No verdict: the client ...", on one line.
std::string gap_for(const std::string& breakdown);

}  // namespace retsim::client
