#include "properties/generators/clock_changes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "model/time/calendar.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

std::span<const OffsetChange> changes_between(const Zone& zone, Instant begin, Instant end) {
  const auto changes = zone.changes();
  return {std::ranges::lower_bound(changes, begin, {}, &OffsetChange::at),
          std::ranges::lower_bound(changes, end, {}, &OffsetChange::at)};
}

std::vector<Zone> find_distinct_zones() {
  std::vector<Zone> zones = familiar_zones();
  zones.push_back(Zone::named("UTC"));
  for (const bool has_area : {true, false}) {
    for (const std::string& name : zone_names()) {
      if ((name.find('/') != std::string::npos) == has_area) zones.push_back(Zone::named(name));
    }
  }
  const Instant begin = sweep_begin - 2 * 366 * 24h;
  std::set<std::vector<std::int64_t>> histories;
  std::erase_if(zones, [&](const Zone& zone) {
    std::vector<std::int64_t> history{zone.offset_at(begin).count()};
    for (const OffsetChange& change : changes_between(zone, begin, sweep_end + 2 * 366 * 24h)) {
      history.insert(history.end(), {change.at.time_since_epoch().count(), change.after.count()});
    }
    return !histories.insert(std::move(history)).second;
  });
  return zones;
}

// What sets a change apart for any implementation, whatever its exact offsets.
auto kind_of(const OffsetChange& change) {
  const WallClock left = utc_reading(change.at + change.before);
  const WallClock entered = utc_reading(change.at + change.after);
  const auto crosses = [&](Unit unit) {
    return round_down(entered, unit) != round_down(left - 1us, unit);
  };
  const Duration jump = std::chrono::abs(entered - left);
  const int size = jump < 1h ? 0 : jump == 1h ? 1 : jump < 23h ? 2 : 3;
  const bool leaves_midnight = left == round_down(left, Unit::day);
  const bool enters_midnight = entered == round_down(entered, Unit::day);
  return std::tuple{entered > left,          size,
                    crosses(Unit::day),      leaves_midnight,
                    enters_midnight,         crosses(Unit::month),
                    change.after % 1h != 0s, civil_of(left).year > 2037};
}

auto shape_of(const OffsetChange& change) {
  const WallClock left = utc_reading(change.at + change.before);
  return std::tuple{kind_of(change), change.before, change.after,
                    left - round_down(left, Unit::day)};
}

std::vector<ZoneChange> find_distinct_changes() {
  // The change nearest to 2024 stands for its shape: recent rules are the best known, and are the
  // same in most releases of the database.
  constexpr Instant recent{std::chrono::seconds{1'719'792'000}};
  const auto age = [&](const ZoneChange& one) {
    return std::chrono::abs(one.change.at - recent) / (24h * 183);
  };
  std::vector<ZoneChange> all;
  for (const Zone& zone : distinct_zones()) {
    for (const OffsetChange& change : swept_changes(zone)) all.push_back({zone, change});
  }
  if (all.empty()) {
    throw Error{
        "no zone in the zone database changes its clocks from 1970 to 2100, so there is nothing to "
        "check them on. Unset TZDIR, or point it at a whole copy of tzdata."};
  }
  std::ranges::stable_sort(all, {}, age);

  std::set<decltype(shape_of({}))> shapes;
  std::map<decltype(kind_of({})), std::size_t> seen_of_kind;
  std::multimap<std::size_t, ZoneChange> by_turn;
  for (const ZoneChange& one : all) {
    if (shapes.insert(shape_of(one.change)).second) {
      by_turn.emplace(seen_of_kind[kind_of(one.change)]++, one);
    }
  }
  all.clear();
  for (const auto& [turn, one] : by_turn) all.push_back(one);
  return all;
}

Unit step_unit(const RetentionRequest& run) {
  return std::min(run.policy.granularity, run.partition_width());
}

}  // namespace

const std::vector<Zone>& familiar_zones() {
  static const std::vector<Zone> zones = [] {
    std::vector<Zone> found;
    for (const char* name : {"America/Los_Angeles", "Asia/Kolkata", "Asia/Tokyo", "Europe/Berlin",
                             "America/New_York", "Europe/London", "Australia/Sydney"}) {
      found.push_back(Zone::named(name));
    }
    return found;
  }();
  return zones;
}

const std::vector<Zone>& distinct_zones() {
  static const std::vector<Zone> zones = find_distinct_zones();
  return zones;
}

std::span<const OffsetChange> swept_changes(const Zone& zone) {
  return changes_between(zone, sweep_begin, sweep_end);
}

const std::vector<ZoneChange>& distinct_changes() {
  static const std::vector<ZoneChange> changes = find_distinct_changes();
  return changes;
}

std::vector<Instant> steps_between(const RetentionRequest& run, Instant begin, Instant end) {
  const Zone zone = run.policy.zone_or_utc();
  const Unit unit = step_unit(run);
  std::vector<Instant> instants;
  for (Instant at = begin; at <= end;) {
    const OffsetSpan span = zone.span_at(at);
    const WallClock next = add_periods(round_down(zone.wall(at), unit), 1, unit);
    at = std::min(span.end, as_if_utc(next) - span.offset);
    instants.insert(instants.end(), {at - 1us, at});
  }
  return instants;
}

std::vector<Instant> steps_around(const RetentionRequest& run, const OffsetChange& change) {
  const RetentionPolicy& policy = run.policy;
  // Readings are skipped or repeated for as long as the jump, and a step lies beyond on each side.
  const Duration margin =
      std::chrono::abs(change.after - change.before) + average_length(step_unit(run));
  const Instant cutoff_crosses = as_if_utc(add_periods(utc_reading(change.at + change.after),
                                                       policy.count, policy.granularity)) -
                                 change.after;
  // By then the zone may have another offset, which shifts a crossing that goes by the calendar.
  const Duration drift =
      std::chrono::abs(policy.zone_or_utc().offset_at(cutoff_crosses) - change.after);

  std::vector<Instant> instants = steps_between(run, change.at - margin, change.at + margin);
  const Instant resume = std::max(instants.back(), cutoff_crosses - margin - drift);
  std::ranges::copy(steps_between(run, resume, cutoff_crosses + margin + drift),
                    std::back_inserter(instants));
  return instants;
}

}  // namespace retsim
