#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/time/instant.hpp"

// Gregorian arithmetic on wall-clock readings: every day has 24 hours, and no zone is involved.
namespace retsim {

// Ordered from fine to coarse. Policies use hour, day, month and year; labels may use any.
enum class Unit : std::uint8_t {
  microsecond,
  millisecond,
  second,
  minute,
  hour,
  day,
  month,
  quarter,
  year
};

// "hour", "day", ...
std::string_view name_of(Unit unit);
// HOUR, DAY, MONTH or YEAR, in any letter case.
std::optional<Unit> granularity_named(std::string_view name);
// The length that java.time estimates: a month is a twelfth of 365.2425 days.
Duration average_length(Unit unit);

struct Civil {
  std::int64_t year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int microsecond = 0;

  bool operator==(const Civil&) const = default;
};

Civil civil_of(WallClock reading);
// Requires is_valid(civil).
WallClock reading_of(const Civil& civil);
bool is_valid(const Civil& civil);
int days_in_month(std::int64_t year, int month);

// The start of the period that holds `reading`.
WallClock round_down(WallClock reading, Unit unit);
// `count` periods later, or earlier if negative; a day of month is clamped. Saturates at about
// 280,000 years from 1970, so no count wraps around.
WallClock add_periods(WallClock reading, std::int64_t count, Unit unit);

}  // namespace retsim
