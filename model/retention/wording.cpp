#include "model/retention/wording.hpp"

#include <fmt/core.h>

#include "model/retention/cutoff.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

void explain_hours(const RetentionRequest& request, const Zone& zone, Derivation& steps) {
  const Unit unit = rounding_unit(request);
  const Instant start = start_of_hourly_period(zone, request.now, unit);
  const WallClock reading = zone.wall(request.now);
  const bool is_plain = request.now - start == reading - round_down(reading, unit);
  steps.push_back({fmt::format("this {} began", name_of(unit)), local_and_utc(start, zone),
                   is_plain ? fmt::format("the local time, rounded down to the {}", name_of(unit))
                            : "as it will seem once the clocks have changed"});
}

void explain_calendar(const RetentionRequest& request, const Zone& zone, Derivation& steps) {
  const RetentionPolicy& policy = request.policy;
  const WallClock reading = settled(zone, request.now);
  if (reading != zone.wall(request.now)) {
    steps.push_back({"counted from", to_text(reading), "clocks are about to go back to this time"});
  }
  const Unit unit = rounding_unit(request);
  const WallClock start = round_down(reading, unit);
  const bool slides = unit != policy.granularity;
  steps.push_back({fmt::format("this {} began", name_of(unit)), to_text(start),
                   slides ? "the label is finer than the policy, so the window slides" : ""});
  const WallClock oldest = step_back(zone, start, policy);
  const bool skips = oldest != add_periods(start, -policy.count, policy.granularity);
  steps.push_back({periods_text(policy) + " earlier", to_text(oldest),
                   skips ? "a date that the zone skipped is not counted" : ""});
}

}  // namespace

void explain_cutoff(const RetentionRequest& request, Instant promise, Derivation& steps) {
  const Zone zone = request.policy.zone_or_utc();
  if (request.policy.granularity == Unit::hour) {
    explain_hours(request, zone, steps);
  } else {
    explain_calendar(request, zone, steps);
  }
  steps.push_back({"promise", local_and_utc(promise, zone), "every row from here on is kept"});

  const WallClock least_kept = least_reading_kept(zone_of_column(request), promise);
  if (least_kept < zone_of_column(request).wall(promise)) {
    steps.push_back(
        {"kept from", to_text(least_kept), "after the promise, clocks go back to this time"});
  }
}

}  // namespace retsim
