#pragma once

#include <cstddef>

#include "sim/world.hpp"

namespace retsim::sim {

// Call this before each table's turn, when a verb's jobs go through a fleet in order. A large
// fleet is not in the cache, and a job would wait for one path or row after another. This asks for
// those of the next few tables all at once. It changes nothing.
void prefetch_after(const World& world, std::size_t table, Verb verb);

}  // namespace retsim::sim
