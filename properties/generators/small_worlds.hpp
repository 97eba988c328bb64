#pragma once

#include <vector>

#include "properties/gate/gate.hpp"
#include "sim/scenario/scenario.hpp"

namespace retsim {

struct SmallWorld {
  InvariantSet invariants;  // Those for which --only searches it. It is judged by all.
  sim::Scenario scenario;
};

// The worlds that the gate searches, cheapest first. More effort allows more faults.
std::vector<SmallWorld> small_worlds(Effort effort);

}  // namespace retsim
