#pragma once

#include "model/time/calendar.hpp"
#include "model/time/zone.hpp"

// zone.hpp declares the other questions about a zone's readings.
namespace retsim {

// No offset reaches a day, so the instant of a reading lies within this of the same UTC reading.
inline constexpr Duration offset_limit = std::chrono::hours{24};

// The dates from `first` to just before `end` that the zone never showed: Apia had no 2011-12-30.
// Both must be midnights.
int dates_skipped(const Zone& zone, WallClock first, WallClock end);

}  // namespace retsim
