#include "connect/runner/zone_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "connect/runner/zone_corrections.hpp"
#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/generators/clock_changes.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// Two zones each with northern summers, southern summers and offsets that are not whole hours, so
// that a fault in reading zones shows in at least two.
constexpr std::array steady_zones{"America/Chicago",  "Europe/Berlin", "Australia/Sydney",
                                  "Pacific/Auckland", "Asia/Kolkata",  "Asia/Kathmandu"};

// Each trips a zone reader in its own way, and every release agrees about them in 2019.
constexpr std::array odd_zones{"Australia/Lord_Howe", "Antarctica/Troll", "Europe/Dublin",
                               "America/St_Johns",    "Pacific/Chatham",  "Etc/GMT+8"};

// Releases from 2020a to 2026f differ about some 90 names, links included, in some year since 1970.
constexpr std::size_t most_differing_zones = 100;

std::int64_t year_at(Instant at) { return civil_of(utc_reading(at)).year; }

// One day of each hemisphere's summer.
std::array<Instant, 2> summers_of(std::int64_t year) {
  return {as_if_utc(reading_of({year, 1, 15, 12})), as_if_utc(reading_of({year, 7, 15, 12}))};
}

// News of a change can take two years to reach tzdata. A release that is not named, or is older
// than was_corrected() knows, gets no more room than those.
std::int64_t first_unsettled_year(std::string_view release) {
  constexpr std::int64_t oldest_known = 2020;
  constexpr std::int64_t newest_known = 2026;
  const std::int64_t ours = parse_integer(tzdata_version().substr(0, 4)).value_or(newest_known);
  const std::int64_t theirs = parse_integer(release.substr(0, 4)).value_or(ours);
  return std::max(std::min(ours, theirs), oldest_known) - 2;
}

std::string zone_list(const std::set<std::string>& zones) {
  return join({zones.begin(), zones.end()}, ", ");
}

struct Scene {
  Zone zone;
  std::vector<Instant> times;
};

// The session's zone is left out: it must have no effect, whatever its rules are.
std::optional<Scene> scene_of(const Request& request) {
  if (const auto* format = std::get_if<FormatRequest>(&request)) {
    return Scene{format->zone, {format->at}};
  }
  const auto* retention = std::get_if<RetentionRequest>(&request);
  if (retention == nullptr || !retention->policy.zone) return {};
  Scene scene{*retention->policy.zone, {retention->now}};
  static const Variant reference;
  const Reply reply = reference.answer(request);
  if (const auto* answer = std::get_if<RetentionReply>(&reply); answer && answer->promise) {
    scene.times.push_back(*answer->promise);
  }
  return scene;
}

// Whole hours where possible, so that neighbouring cases share their samples.
std::vector<Instant> samples_around(const Zone& zone, Instant at) {
  const Instant hour = std::chrono::floor<std::chrono::hours>(at);
  std::vector<Instant> samples{hour, hour - 24h, hour + 24h};
  const OffsetSpan span = zone.span_at(at);
  for (const Instant change : {span.begin, span.end}) {
    if (change < at - 48h || change > at + 48h) continue;
    samples.insert(samples.end(), {change - 6h, change - 1s, change, change + 6h});
  }
  std::erase_if(samples, [](Instant sample) {
    return sample < start_of_year_1 + 48h || sample > end_of_year_9999 - 48h;
  });
  return samples;
}

}  // namespace

ZoneRuleCheck::ZoneRuleCheck(const Subject& subject, const std::string& release)
    : reader_(subject),
      is_same_release_(release == tzdata_version()),
      first_unsettled_year_(first_unsettled_year(release)) {}

Excuse ZoneRuleCheck::excuse_for(std::span<const Request> requests) {
  return grounds_for(requests).excuse;
}

bool ZoneRuleCheck::sets_aside(std::span<const Request> requests) {
  const Grounds grounds = grounds_for(requests);
  if (grounds.excuse == Excuse::none) return false;
  ++cases_set_aside_;
  differing_.insert(grounds.zone);
  if (grounds.at >= Instant{}) differing_since_1970_.insert(grounds.zone);
  if (grounds.excuse == Excuse::doubtful) doubted_.insert(grounds.zone);
  return true;
}

bool ZoneRuleCheck::suspects(std::span<const Request> requests) const {
  return !differing_.empty() && std::ranges::any_of(requests, [&](const Request& request) {
    const std::optional<Scene> scene = scene_of(request);
    return scene && differing_.contains(scene->zone.id());
  });
}

void ZoneRuleCheck::report(Result& result) const {
  if (cases_set_aside_ == 0) return;
  result.not_checked["Zones for which the adapter's tzdata has other rules: " +
                     zone_list(differing_)] = cases_set_aside_;
  const auto doubt = [&](const std::string& what) {
    result.gaps.insert(fmt::format(
        "It reads {} otherwise than retsim does, which no known release of tzdata explains. To "
        "tell a bug from a new release, set TZDIR to a copy of the adapter's, and name it in "
        "`hello`.",
        what));
  };
  if (!doubted_.empty()) doubt("the settled history of " + zone_list(doubted_));
  if (differing_since_1970_.size() > most_differing_zones) {
    doubt(count_of(differing_since_1970_.size(), "zone"));
  }
}

ZoneRuleCheck::Grounds ZoneRuleCheck::grounds_for(std::span<const Request> requests) {
  Grounds best;
  if (is_same_release_) return best;
  for (const Request& request : requests) {
    const std::optional<Scene> scene = scene_of(request);
    if (!scene || !std::ranges::binary_search(zone_names(), scene->zone.id())) continue;
    for (const Instant time : scene->times) {
      for (const Instant at : samples_around(scene->zone, time)) {
        const Excuse excuse = excuse_at(scene->zone, at);
        if (excuse > best.excuse) best = {excuse, scene->zone.id(), at};
        if (excuse == Excuse::plausible) return best;
      }
    }
  }
  return best;
}

// Before 1970 tzdata promises nothing, and even two builds of one release differ.
Excuse ZoneRuleCheck::excuse_at(const Zone& zone, Instant at) {
  const OffsetGap gap = reader_.gap_at(zone, at);
  if (gap == OffsetGap::none) return Excuse::none;
  const bool is_known_to_differ = at < Instant{} || was_corrected(zone, year_at(at));
  if (gap == OffsetGap::large && !is_known_to_differ) return Excuse::none;
  if (!agrees_on_settled_years(zone) || !reads_odd_zones() || !reads_steady_zones(zone, at) ||
      !reads_most_zones()) {
    return Excuse::none;
  }
  return is_known_to_differ || year_at(at) >= first_unsettled_year_ ? Excuse::plausible
                                                                    : Excuse::doubtful;
}

// Code that takes the zone for another does not.
bool ZoneRuleCheck::agrees_on_settled_years(const Zone& zone) {
  for (const std::int64_t year : {2012, 2016}) {
    for (const Instant at : summers_of(year)) {
      if (!was_corrected(zone, year) && reader_.differs(zone, at)) return false;
    }
  }
  return true;
}

bool ZoneRuleCheck::reads_odd_zones() {
  const std::array summers = summers_of(2019);
  return std::ranges::none_of(odd_zones, [&](const char* name) {
    const std::optional<Zone> zone = Zone::find(name);
    return zone && (reader_.differs(*zone, summers[0]) || reader_.differs(*zone, summers[1]));
  });
}

// Six years of releases changed the future of one zone in sixteen.
bool ZoneRuleCheck::reads_most_zones() {
  constexpr std::size_t step = 12;
  const std::array summers = summers_of(2099);
  const std::vector<Zone>& zones = distinct_zones();
  std::size_t misread = 0;
  for (std::size_t index = 0; index < zones.size(); index += step) {
    const Zone& zone = zones[index];
    if (reader_.differs(zone, summers[0]) || reader_.differs(zone, summers[1])) ++misread;
  }
  return misread <= 1 + zones.size() / step / 4;
}

// One of them may differ, because some release will change it one day.
bool ZoneRuleCheck::reads_steady_zones(const Zone& except, Instant at) {
  const Instant day = std::chrono::floor<std::chrono::days>(at);
  const auto is_misread = [&](const char* name) {
    const std::optional<Zone> zone = Zone::find(name);
    if (!zone || zone == except) return false;
    const Instant change = zone->span_at(day).begin;
    const bool changes_yearly = change > day - std::chrono::days{366};
    return reader_.differs(*zone, day) || (changes_yearly && (reader_.differs(*zone, change - 1s) ||
                                                              reader_.differs(*zone, change)));
  };
  return std::ranges::count_if(steady_zones, is_misread) <= 1;
}

}  // namespace retsim
