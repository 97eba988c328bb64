#include "audit/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "audit/kept_rows.hpp"
#include "model/time/time_text.hpp"

namespace retsim::audit {
namespace {

using std::chrono::days;

struct Day {
  Hazard hazard{};
  Instant promise;  // At the first unsafe moment.
};

std::string clock_change_between(const Zone& zone, Instant from, Instant to) {
  std::string cause;
  Duration nearest = Duration::max();
  for (const OffsetChange& change : zone.changes()) {
    const Duration distance = std::min(abs(change.at - from), abs(change.at - to));
    if (change.at < from - days{1} || change.at > to + days{1} || distance >= nearest) continue;
    nearest = distance;
    cause = fmt::format("clocks in {} go {} at {}", zone.id(),
                        change.after > change.before ? "forward" : "back", to_text(change.at));
  }
  return cause;
}

std::string cause_of(const Day& day, const RetentionRequest& request) {
  const Zone zone = request.policy.zone_or_utc();
  const int day_of_month = civil_of(zone.wall(day.hazard.first)).day;
  if (request.policy.granularity >= Unit::month && (day_of_month >= 28 || day_of_month == 1)) {
    return "the end of a month";
  }
  for (const Zone& clock : {zone, request.session_zone}) {
    std::string cause = clock_change_between(clock, day.promise, day.hazard.first);
    if (!cause.empty()) return cause;
  }
  return "ordinary days";
}

}  // namespace

std::optional<std::vector<Hazard>> look_ahead(const Deleter& deleter, const TimeColumn& column,
                                              const RetentionRequest& request) {
  if (column.holds_labels() && !column.retention.pattern.disorder().empty()) return {};
  const Zone zone = request.policy.zone_or_utc();
  const Instant end = std::min(request.now + outlook_span, end_of_year_9999 - days{2});
  std::map<WallClock, Day> unsafe_days;
  for (Instant now = std::chrono::ceil<std::chrono::hours>(request.now); now < end;
       now += outlook_step) {
    const std::optional<Cell> cutoff = deleter.at(now, column.retention.width).before;
    if (!cutoff) continue;
    const KeptRows kept{column, request.policy, now};
    const std::optional<Duration> early = kept.earliness_of(*cutoff);
    if (!early) continue;
    const WallClock today = round_down(zone.wall(now), Unit::day);
    Day& day = unsafe_days.try_emplace(today, Day{{.first = now}, kept.promise()}).first->second;
    day.hazard.last = now;
    day.hazard.early = std::max(day.hazard.early, *early);
  }

  std::vector<Hazard> hazards;
  WallClock previous{};
  for (auto& [date, day] : unsafe_days) {
    day.hazard.cause = cause_of(day, request);
    if (!hazards.empty() && date - previous == days{1} &&
        (hazards.back().early == day.hazard.early || hazards.back().cause == day.hazard.cause)) {
      hazards.back().last = day.hazard.last;
      hazards.back().early = std::max(hazards.back().early, day.hazard.early);
    } else {
      hazards.push_back(day.hazard);
    }
    previous = date;
  }
  return hazards;
}

}  // namespace retsim::audit
