#pragma once

#include <functional>

#include "connect/client/race.hpp"

namespace retsim::client {

// Takes away snapshots, refs, files, rows and properties for as long as the race still
// `fails`, which runs the client and so is asked at most `tries` times.
Race shrink(Race race, const std::function<bool(const Race&)>& fails, int tries);

}  // namespace retsim::client
