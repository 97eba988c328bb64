#pragma once

#include <cstdint>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// The assumptions that every seeded scenario keeps to.
inline constexpr Duration seeded_skew_bound = std::chrono::minutes{10};
inline constexpr Duration seeded_longest_write = std::chrono::hours{23};

// One to three tables, for one to two weeks around a clock change, and then faults stop. The seed
// also picks which faults and oddities there are at all: a run with few kinds goes further into
// each than a run with every kind would.
Scenario seeded_scenario(std::uint64_t seed);

}  // namespace retsim::sim
