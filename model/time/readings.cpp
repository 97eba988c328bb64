// What a zone's clock shows around its changes. properties/proof/ also compiles this file.

#include "model/time/readings.hpp"

#include <algorithm>

namespace retsim {

using namespace std::chrono_literals;

std::variant<Unique, Skipped, Repeated> resolve(const Zone& zone, WallClock reading) {
  const Instant nearby = as_if_utc(reading);
  OffsetSpan span = zone.span_at(nearby - offset_limit);
  while (nearby - span.offset >= span.end) span = zone.span_at(span.end);
  const Instant first = nearby - span.offset;
  if (first < span.begin) return Skipped{span.begin};
  if (span.end <= nearby + offset_limit) {
    const Instant second = nearby - zone.offset_at(span.end);
    if (second >= span.end) return Repeated{first, second};
  }
  return Unique{first};
}

Instant first_reaching(const Zone& zone, WallClock reading) {
  const auto resolved = resolve(zone, reading);
  if (const auto* skipped = std::get_if<Skipped>(&resolved)) return skipped->gap_end;
  if (const auto* repeated = std::get_if<Repeated>(&resolved)) return repeated->first;
  return std::get<Unique>(resolved).at;
}

WallClock settled(const Zone& zone, Instant at) {
  OffsetSpan span = zone.span_at(at);
  WallClock least = utc_reading(at + span.offset);
  // From one extreme offset to the other, clocks go back by nearly two days.
  while (span.end <= at + 2 * offset_limit) {
    span = zone.span_at(span.end);
    least = std::min(least, utc_reading(span.begin + span.offset));
  }
  return least;
}

Instant resolve_as_java(const Zone& zone, WallClock reading, std::optional<Instant> hint) {
  const auto resolved = resolve(zone, reading);
  if (const auto* skipped = std::get_if<Skipped>(&resolved)) {
    return as_if_utc(reading) - zone.offset_at(skipped->gap_end - 1us);
  }
  if (const auto* repeated = std::get_if<Repeated>(&resolved)) {
    const bool later = hint && zone.offset_at(*hint) == zone.offset_at(repeated->second);
    return later ? repeated->second : repeated->first;
  }
  return std::get<Unique>(resolved).at;
}

// No offset reaches a day, so the only date that a change can skip is its own date in UTC.
int dates_skipped(const Zone& zone, WallClock first, WallClock end) {
  const auto changes = zone.changes();
  int skipped = 0;
  auto change = std::partition_point(changes.begin(), changes.end(), [&](const OffsetChange& one) {
    return one.at < as_if_utc(first);
  });
  for (; change != changes.end() && change->at < as_if_utc(end); ++change) {
    const WallClock left = utc_reading(change->at + change->before);
    const WallClock entered = utc_reading(change->at + change->after);
    if (entered - left < 24h) continue;
    const WallClock date = round_down(utc_reading(change->at), Unit::day);
    if (left <= date && date + 24h <= entered) ++skipped;
  }
  return skipped;
}

}  // namespace retsim
