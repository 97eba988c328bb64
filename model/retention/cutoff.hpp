#pragma once

#include "model/retention/request.hpp"

// The arithmetic of retention: from the time of the run to the promise, and then to the cutoff.
namespace retsim {

// The instant from which every row is kept.
Instant promise_of(const RetentionRequest& request);
// The least column value that stays, as a reading of the column's clock.
WallClock cutoff_of(const RetentionRequest& request, Instant promise);

// The steps of those two, which an explanation shows.
Unit rounding_unit(const RetentionRequest& request);
Instant start_of_hourly_period(const Zone& zone, Instant now, Unit unit);
WallClock step_back(const Zone& zone, WallClock from, const RetentionPolicy& policy);
Zone zone_of_column(const RetentionRequest& request);
WallClock least_reading_kept(const Zone& zone, Instant promise);

}  // namespace retsim
