#pragma once

#include <variant>
#include <vector>

#include "model/quirks/formula/formula.hpp"
#include "properties/proof/symbolic/any_zone.hpp"
#include "properties/proof/symbolic/calendar.hpp"
#include "properties/proof/symbolic/value.hpp"

// Stand-ins for all that the shipped source uses. Each hides the name of model/ that it mirrors.
namespace retsim::symbolic {

// What one proof knows. A thread has at most one at a time.
struct Theory {
  explicit Theory(SolverOptions options);

  Solver solver;
  Calendar calendar;
  AnyZone zone;
};

// model/time/instant.hpp and calendar.hpp
inline const Instant start_of_year_1 = retsim::start_of_year_1;
inline const Instant end_of_year_9999 = retsim::end_of_year_9999;
inline Instant as_if_utc(const WallClock& reading) { return Instant{reading.term()}; }
inline WallClock utc_reading(const Instant& at) { return WallClock{at.term()}; }
WallClock round_down(const WallClock& reading, Unit unit);
WallClock add_periods(const WallClock& reading, const Count& count, Unit unit);

// model/time/zone.hpp
struct OffsetChange {
  Instant at;
  Duration before;
  Duration after;
};
struct OffsetSpan {
  Instant begin;
  Instant end;
  Duration offset;
};
struct Unique {
  Instant at;
};
struct Skipped {
  Instant gap_end;
};
struct Repeated {
  Instant first;
  Instant second;
};

struct Zone {
  [[nodiscard]] OffsetSpan span_at(const Instant& at) const;
  [[nodiscard]] Duration offset_at(const Instant& at) const;
  [[nodiscard]] WallClock wall(const Instant& at) const;
  // Only a short zone can list them.
  [[nodiscard]] std::vector<OffsetChange> changes() const;

  AnyZone* any = nullptr;  // Null for UTC.
  const ShortZone* listed = nullptr;
};

// The contracts of model/time/readings.cpp, for the rule to use. They hold for any time that is
// this far from the limits of 64 bits.
inline constexpr retsim::Duration room_for_readings = std::chrono::days{7};
Instant first_reaching(const Zone& zone, const WallClock& reading);
WallClock settled(const Zone& zone, const Instant& at);
int dates_skipped(const Zone& zone, const WallClock& first, const WallClock& end);

// model/retention/request.hpp
struct RetentionPolicy {
  [[nodiscard]] Zone zone_or_utc() const { return zone; }

  Count count;
  Unit granularity;
  Zone zone;
};
struct RetentionRequest {
  [[nodiscard]] Unit partition_width() const { return width; }

  Instant now;
  RetentionPolicy policy;
  RetentionColumn column;
  Unit width;
};

// shipped.cpp defines the rest, from the model's own source.

Instant promise_of(const RetentionRequest& request);
WallClock cutoff_of(const RetentionRequest& request, Instant promise);
Unit rounding_unit(const RetentionRequest& request);
Instant start_of_hourly_period(const Zone& zone, Instant now, Unit unit);
WallClock step_back(const Zone& zone, WallClock from, const RetentionPolicy& policy);
Zone zone_of_column(const RetentionRequest& request);
WallClock least_reading_kept(const Zone& zone, Instant promise);

WallClock cutoff_of(const Formula& formula, const RetentionRequest& request);

// The code that must meet the three contracts.
namespace readings {
Instant first_reaching(const Zone& zone, WallClock reading);
WallClock settled(const Zone& zone, Instant at);
int dates_skipped(const Zone& zone, WallClock first, WallClock end);
}  // namespace readings

}  // namespace retsim::symbolic
