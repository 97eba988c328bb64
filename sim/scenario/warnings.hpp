#pragma once

#include <vector>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// Expectations whose answer is known before the scenario runs, so that they test nothing.
std::vector<Warning> idle_expectations(const Scenario& scenario);

}  // namespace retsim::sim
