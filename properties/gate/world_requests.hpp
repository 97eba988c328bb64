#pragma once

#include <string>

#include "sim/world.hpp"

// A world as a request, so that the checks of requests can judge it too.
namespace retsim {

FleetRequest fleet_of(const sim::World& world, const std::string& type, const Filter& filter);

// `asked`, with the table and its files as they are now.
//
// A file that main's head and every other snapshot list cannot be due, and if it is removed all the
// same, that step is judged when it happens. So where the simulator made every file, a few such
// files stand for all, and judging a run costs no more as the table grows.
VacuumRequest cleanup_of(const sim::World& world, std::size_t table, VacuumRequest asked);

}  // namespace retsim
