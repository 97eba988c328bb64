#include "model/time/calendar.hpp"

#include <absl/numeric/int128.h>
#include <date/date.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// The date library's years have 16 bits. Others are reached by shifting whole 400-year cycles.
constexpr std::int64_t years_per_cycle = 400;
constexpr std::int64_t days_per_cycle = 146'097;
constexpr Duration day_length = 24h;

constexpr std::int64_t farthest_years = 280'000;
constexpr Duration farthest = farthest_years / years_per_cycle * days_per_cycle * day_length;

constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

int months_in(Unit unit) { return unit == Unit::year ? 12 : unit == Unit::quarter ? 3 : 1; }

WallClock add_months(WallClock reading, std::int64_t months) {
  Civil civil = civil_of(reading);
  const std::int64_t index = civil.year * 12 + civil.month - 1 + months;
  civil.year = floor_divide(index, 12);
  if (civil.year < 1970 - farthest_years) return WallClock{-farthest};
  if (civil.year >= 1970 + farthest_years) return WallClock{farthest};
  civil.month = static_cast<int>(index - civil.year * 12) + 1;
  civil.day = std::min(civil.day, days_in_month(civil.year, civil.month));
  return reading_of(civil);
}

}  // namespace

std::string_view name_of(Unit unit) {
  static constexpr std::array<std::string_view, 9> names{
      "microsecond", "millisecond", "second", "minute", "hour", "day", "month", "quarter", "year"};
  return names.at(static_cast<std::size_t>(unit));
}

std::optional<Unit> granularity_named(std::string_view name) {
  for (const Unit unit : {Unit::hour, Unit::day, Unit::month, Unit::year}) {
    if (equal_ignoring_case(name, name_of(unit))) return unit;
  }
  return {};
}

Duration average_length(Unit unit) {
  static constexpr std::array<Duration, 9> lengths{
      1us, 1ms, 1s, 1min, 1h, day_length, date::months{1}, date::months{3}, date::years{1}};
  return lengths.at(static_cast<std::size_t>(unit));
}

Civil civil_of(WallClock reading) {
  const std::int64_t days = floor_divide(reading.time_since_epoch().count(), day_length.count());
  const std::int64_t cycles = floor_divide(days, days_per_cycle);
  const date::year_month_day date{date::sys_days{date::days{days - cycles * days_per_cycle}}};
  const date::hh_mm_ss<Duration> time{reading.time_since_epoch() - days * day_length};
  return {.year = static_cast<int>(date.year()) + cycles * years_per_cycle,
          .month = static_cast<int>(static_cast<unsigned>(date.month())),
          .day = static_cast<int>(static_cast<unsigned>(date.day())),
          .hour = static_cast<int>(time.hours().count()),
          .minute = static_cast<int>(time.minutes().count()),
          .second = static_cast<int>(time.seconds().count()),
          .microsecond = static_cast<int>(time.subseconds().count())};
}

WallClock reading_of(const Civil& civil) {
  const std::int64_t cycles = floor_divide(civil.year, years_per_cycle);
  const date::sys_days date =
      date::year{static_cast<int>(civil.year - cycles * years_per_cycle)} / civil.month / civil.day;
  const std::int64_t days = date.time_since_epoch().count() + cycles * days_per_cycle;
  return WallClock{days * day_length + civil.hour * 1h + civil.minute * 1min + civil.second * 1s +
                   civil.microsecond * 1us};
}

bool is_valid(const Civil& civil) {
  const auto within = [](std::int64_t value, std::int64_t low, std::int64_t high) {
    return value >= low && value <= high;
  };
  return within(civil.year, -farthest_years, farthest_years) && within(civil.month, 1, 12) &&
         within(civil.day, 1, days_in_month(civil.year, civil.month)) &&
         within(civil.hour, 0, 23) && within(civil.minute, 0, 59) && within(civil.second, 0, 59) &&
         within(civil.microsecond, 0, 999'999);
}

int days_in_month(std::int64_t year, int month) {
  const auto last = date::year{static_cast<int>(year % years_per_cycle)} / month / date::last;
  return static_cast<int>(static_cast<unsigned>(last.day()));
}

WallClock round_down(WallClock reading, Unit unit) {
  if (unit <= Unit::day) {
    const Duration length = average_length(unit);
    return WallClock{floor_divide(reading.time_since_epoch().count(), length.count()) * length};
  }
  const Civil civil = civil_of(reading);
  return reading_of(
      {.year = civil.year, .month = civil.month - (civil.month - 1) % months_in(unit)});
}

WallClock add_periods(WallClock reading, std::int64_t count, Unit unit) {
  if (unit > Unit::day) {
    constexpr std::int64_t most = 3 * farthest_years * 12;
    return add_months(reading, std::clamp(count, -most, most) * months_in(unit));
  }
  const absl::int128 moved =
      reading.time_since_epoch().count() + absl::int128{count} * average_length(unit).count();
  const auto within = std::clamp<absl::int128>(moved, -farthest.count(), farthest.count());
  return WallClock{Duration{static_cast<std::int64_t>(within)}};
}

}  // namespace retsim
