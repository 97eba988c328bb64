#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "properties/gate/case.hpp"

namespace retsim {

// The sweep for a subject too slow to take all of it: one case at a time, the most distinct first.
// Any prefix mixes the shapes of clock change, odd zones, years past 2037, units and columns.
struct DistinctCases {
  std::string bounds;
  InvariantSet invariants;
  std::uint64_t count = 0;
  std::function<CasePtr(std::uint64_t index)> at;
};

DistinctCases distinct_retention_cases();

}  // namespace retsim
