#include "properties/invariants/judge/periods.hpp"

#include <algorithm>
#include <array>

namespace retsim {

using namespace std::chrono_literals;

Period period_holding(WallClock reading, Unit unit) {
  if (unit <= Unit::day) {
    constexpr std::array<Duration, 6> lengths{1us, 1ms, 1s, 1min, 1h, 24h};
    const Duration length = lengths.at(static_cast<std::size_t>(unit));
    // Counting from before any reading keeps the remainder positive.
    const WallClock begin = reading - (reading - (least_reading - 7 * 24h)) % length;
    return {begin, begin + length};
  }
  const int months = unit == Unit::year ? 12 : unit == Unit::quarter ? 3 : 1;
  const std::int64_t first = month_number(reading) / months * months;
  return {month_start(first), month_start(first + months)};
}

std::int64_t month_number(WallClock reading) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(reading)};
  return std::int64_t{static_cast<int>(date.year())} * 12 + static_cast<unsigned>(date.month()) - 1;
}

WallClock month_start(std::int64_t number) {
  return std::chrono::local_days{std::chrono::year{0} / 1 / 1 + std::chrono::months{number}};
}

WallClock in_month(std::int64_t number, WallClock reading) {
  WallClock moved = month_start(number) + (reading - month_start(month_number(reading)));
  while (moved >= month_start(number + 1)) moved -= 24h;
  return moved;
}

WallClock highest_reading_until(Instant at, const Zone& zone) {
  WallClock highest = zone.wall(at);
  for (Instant change = zone.span_at(at).begin; change > at - 2 * beyond_any_offset;
       change = zone.span_at(change - tick).begin) {
    highest = std::max(highest, zone.wall(change - tick));
  }
  return highest;
}

WallClock lowest_reading_from(Instant at, const Zone& zone) {
  WallClock lowest = zone.wall(at);
  for (Instant change = zone.span_at(at).end; change < at + 2 * beyond_any_offset;
       change = zone.span_at(change).end) {
    lowest = std::min(lowest, zone.wall(change));
  }
  return lowest;
}

Instant last_showing_less(WallClock reading, const Zone& zone) {
  for (OffsetSpan span = zone.span_at(as_if_utc(reading) + beyond_any_offset);;
       span = zone.span_at(span.begin - tick)) {
    const Instant last = std::min(span.end, as_if_utc(reading) - span.offset) - tick;
    if (last >= span.begin) return last;
  }
}

Instant first_showing_at_least(WallClock reading, const Zone& zone) {
  for (OffsetSpan span = zone.span_at(as_if_utc(reading) - beyond_any_offset);;
       span = zone.span_at(span.end)) {
    const Instant first = std::max(span.begin, as_if_utc(reading) - span.offset);
    if (first < span.end) return first;
  }
}

}  // namespace retsim
