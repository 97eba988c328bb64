// properties/proof/ compiles this file a second time, over numbers that a solver chooses.

#include "model/retention/cutoff.hpp"

#include <algorithm>

#include "model/time/readings.hpp"

namespace retsim {

using namespace std::chrono_literals;

// Keeps the current period and `count` whole periods before it. Hours are elapsed hours, whatever
// the clocks do in between; days, months and years are those of the zone's calendar.
Instant promise_of(const RetentionRequest& request) {
  const RetentionPolicy& policy = request.policy;
  const Zone zone = policy.zone_or_utc();
  const Unit unit = rounding_unit(request);
  if (policy.granularity == Unit::hour) {
    const Instant start = start_of_hourly_period(zone, request.now, unit);
    return std::max(start_of_year_1, start - policy.count * 1h);
  }
  // A day that the clocks are about to go back into is not over yet.
  const WallClock start = round_down(settled(zone, request.now), unit);
  return std::max(start_of_year_1, first_reaching(zone, step_back(zone, start, policy)));
}

// A partition goes only if every row that it can hold is older than the promise.
WallClock cutoff_of(const RetentionRequest& request, Instant promise) {
  const WallClock least_kept = least_reading_kept(zone_of_column(request), promise);
  if (request.column.kind != ColumnKind::label) {
    return round_down(least_kept, request.partition_width());
  }
  // Printing rounds a label down. A later year would print with a sign, and sort before them all.
  return std::min(least_kept, utc_reading(end_of_year_9999) - Duration{1});
}

// A label finer than the policy's unit makes the window slide with the label.
Unit rounding_unit(const RetentionRequest& request) {
  if (request.column.kind != ColumnKind::label) return request.policy.granularity;
  return std::min(request.policy.granularity, request.column.pattern.unit());
}

// Rounds the local time down to the unit, by going back that much elapsed time.
Instant start_of_hourly_period(const Zone& zone, Instant now, Unit unit) {
  const auto rounded = [&](Instant at) {
    const WallClock reading = zone.wall(at);
    return at - (reading - round_down(reading, unit));
  };
  // When 02:15 becomes 02:45, the hour turns out to have begun 30 minutes earlier.
  const Instant next_change = zone.span_at(now).end;
  return next_change < now + 1h ? std::min(rounded(now), rounded(next_change)) : rounded(now);
}

WallClock step_back(const Zone& zone, WallClock from, const RetentionPolicy& policy) {
  WallClock reached = add_periods(from, -policy.count, policy.granularity);
  if (policy.granularity != Unit::day) return reached;
  // A skipped date is not a day kept, so it costs one more step, which may cross another.
  while (const int skipped =
             dates_skipped(zone, round_down(reached, Unit::day), round_down(from, Unit::day))) {
    from = reached;
    reached -= skipped * 24h;
  }
  return reached;
}

// True instants are partitioned in UTC. Other columns hold readings of the policy's zone.
Zone zone_of_column(const RetentionRequest& request) {
  return request.column.kind == ColumnKind::instant ? Zone{} : request.policy.zone_or_utc();
}

// If the clocks go back after the promise, rows to keep carry readings from before it.
WallClock least_reading_kept(const Zone& zone, Instant promise) {
  return std::max(settled(zone, promise), utc_reading(start_of_year_1));
}

}  // namespace retsim
