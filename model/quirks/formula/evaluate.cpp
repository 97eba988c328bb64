// What a formula means. properties/proof/ also compiles this file.

#include <algorithm>

#include "model/quirks/formula/formula.hpp"

namespace retsim {

WallClock after_step(const Formula::Step& step, WallClock value, const RetentionRequest& request) {
  const Zone zone = request.policy.zone_or_utc();
  switch (step.operation) {
    case Formula::Operation::local:
      return zone.wall(as_if_utc(value));
    case Formula::Operation::settled:
      return settled(zone, as_if_utc(value));
    case Formula::Operation::instant:
      return utc_reading(first_reaching(zone, value));
    case Formula::Operation::trunc:
      return round_down(value, step.unit);
    case Formula::Operation::add:
      return add_periods(value, request.policy.count * step.per_count + step.constant, step.unit);
    case Formula::Operation::utc:
      break;
  }
  return value;
}

WallClock cutoff_of(const Formula& formula, const RetentionRequest& request) {
  WallClock value = utc_reading(request.now);
  for (const Formula::Step& step : formula.steps) value = after_step(step, value, request);
  // No row lies outside these years, and a label outside them would not sort.
  const Duration margin{request.column.kind == ColumnKind::label ? 1 : 0};
  return std::clamp(value, utc_reading(start_of_year_1), utc_reading(end_of_year_9999) - margin);
}

}  // namespace retsim
