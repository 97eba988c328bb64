#pragma once

#include <cstdint>

#include "model/time/zone.hpp"

namespace retsim {

// Whether releases of tzdata from 2020a to 2026f disagree about the zone in that year, although
// the year was long past when they came out. Links count as their zones.
bool was_corrected(const Zone& zone, std::int64_t year);

}  // namespace retsim
