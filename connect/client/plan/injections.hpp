#pragma once

#include <string>
#include <vector>

#include "connect/client/play.hpp"

namespace retsim::client {

struct RankedInjection {
  Injection injection;
  int rank = 0;  // From 0, for those likeliest to matter.
};

// Each rival before each of the points, and each fault on it, in an order that depends only on
// which points there are. Their jobs are named apart from those of the race's own injections.
std::vector<RankedInjection> injections_at(std::vector<Visit> visits, const Race& race);

// Of those that a run with the race's one injection made, the visits that surely come after it.
std::vector<Visit> visits_after(const Race& race, const std::vector<Visit>& visits);

// "a rival's rollback", "a failed read". Causes hold this, and waivers name causes.
std::string class_of(const Injection& injection);

}  // namespace retsim::client
