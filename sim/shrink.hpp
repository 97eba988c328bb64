#pragma once

#include <functional>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// A scenario that still `fails`, and from which no one event, table, row, file, fault, pause or
// setting can be taken away. Its recurring events are written out.
Scenario shrink(const Scenario& scenario, const std::function<bool(const Scenario&)>& fails);

}  // namespace retsim::sim
