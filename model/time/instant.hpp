#pragma once

#include <chrono>

namespace retsim {

using Duration = std::chrono::microseconds;
// A point on the UTC line.
using Instant = std::chrono::sys_time<Duration>;
// What a clock face shows. Only a Zone converts between the two.
using WallClock = std::chrono::local_time<Duration>;

// A reading stored as if it were UTC, which is how a timestamp column without a zone holds it.
constexpr Instant as_if_utc(WallClock reading) { return Instant{reading.time_since_epoch()}; }
constexpr WallClock utc_reading(Instant at) { return WallClock{at.time_since_epoch()}; }

// Input outside the years 1 to 9999 is refused, which leaves arithmetic room to spare.
inline constexpr Instant start_of_year_1{std::chrono::seconds{-62'135'596'800}};
inline constexpr Instant end_of_year_9999{std::chrono::seconds{253'402'300'800}};

}  // namespace retsim
