#pragma once

#include <cstdint>

#include "model/time/calendar.hpp"
#include "model/time/zone.hpp"

// The judge's own calendar. It is built on the standard library's, which the model does not use,
// and it asks a zone only what its clock showed at an instant.
namespace retsim {

inline constexpr Duration tick{1};
// More than any offset. A change of offset is less than twice this.
inline constexpr Duration beyond_any_offset = std::chrono::hours{25};
inline constexpr WallClock least_reading = utc_reading(start_of_year_1);
inline constexpr WallClock greatest_reading = utc_reading(end_of_year_9999);

struct Period {
  WallClock begin;
  WallClock end;  // Just past it.
};
Period period_holding(WallClock reading, Unit unit);

// Months count from January of year 0.
std::int64_t month_number(WallClock reading);
WallClock month_start(std::int64_t number);
// The same day and time in another month, or that time on its last day if it is too short.
WallClock in_month(std::int64_t number, WallClock reading);

// These two differ from the wall clock only where clocks go back.
WallClock highest_reading_until(Instant at, const Zone& zone);
WallClock lowest_reading_from(Instant at, const Zone& zone);
Instant last_showing_less(WallClock reading, const Zone& zone);
Instant first_showing_at_least(WallClock reading, const Zone& zone);

// The first time from `low` to `high` for which `holds` does, given that it does from there on.
template <typename Time, typename Predicate>
Time first_where(Time low, Time high, Predicate holds) {
  while (low < high) {
    const Time middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + tick;
    }
  }
  return low;
}

}  // namespace retsim
