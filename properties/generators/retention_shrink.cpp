#include <algorithm>
#include <bit>
#include <functional>

#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using Change = std::function<void(RetentionRequest&)>;

constexpr int familiar_year = 2024;

Instant new_years_day() { return as_if_utc(reading_of({.year = familiar_year})); }

std::uint64_t complexity(const Zone& zone) {
  if (zone.is_always_utc()) return 0;
  const std::vector<Zone>& familiar = familiar_zones();
  return 100 +
         40 * static_cast<std::uint64_t>(std::ranges::find(familiar, zone) - familiar.begin());
}

std::uint64_t complexity(Instant now) {
  const Civil civil = civil_of(utc_reading(now));
  const auto years = static_cast<std::uint64_t>(std::abs(civil.year - familiar_year));
  // Near year 1 or 9999 a case may fail only because of the year, so it makes a poor witness.
  if (years > 1000) return 2000 + years;
  return std::min<std::uint64_t>(years, 200) + (civil.microsecond != 0 ? 300 : 0) +
         (civil.second != 0 ? 200 : 0) + (civil.minute != 0 ? 20 : 0) + (civil.hour != 0 ? 2 : 0) +
         (civil.day != 1 ? 1 : 0) + (civil.month != 1 ? 1 : 0);
}

// A recent date with a wrong digit is a likelier label than any other malformed one.
std::uint64_t complexity(std::string_view label) {
  const bool is_ordinary = label.find_first_of("?_") == std::string_view::npos;
  return 20 + (label.find("202") == std::string_view::npos ? 20 : 0) + (is_ordinary ? 0 : 20);
}

std::uint64_t complexity(const RetentionColumn& column, Unit granularity) {
  if (column.kind != ColumnKind::label) {
    return (column.kind == ColumnKind::wall_clock ? 120 : 0) +
           (column.width ? 500 + 20 * static_cast<std::uint64_t>(*column.width) : 0);
  }
  const std::string& pattern = column.pattern.text();
  const bool is_usual = std::string_view{"yyyy-MM-dd-HH"}.starts_with(pattern);
  // Nobody keeps an hour of daily partitions.
  const bool is_too_wide = column.pattern.flaw().empty() && column.pattern.unit() > granularity;
  return 30 + (is_usual ? 0 : 150 + pattern.size()) + (is_too_wide ? 50 : 0);
}

void add_policy_changes(const RetentionRequest& run, std::vector<Change>& changes) {
  for (const std::int64_t count : {std::int64_t{1}, run.policy.count / 2, run.policy.count - 1}) {
    if (count >= 1) changes.emplace_back([count](auto& next) { next.policy.count = count; });
  }
  changes.emplace_back([](auto& next) { next.policy.zone.reset(); });
  changes.emplace_back([](auto& next) { next.session_zone = Zone::named("UTC"); });
  for (const Zone& zone : familiar_zones()) {
    changes.emplace_back([zone](auto& next) { next.policy.zone = zone; });
    changes.emplace_back([zone](auto& next) { next.session_zone = zone; });
  }
  for (const Unit unit : {Unit::hour, Unit::day, Unit::month}) {
    changes.emplace_back([unit](auto& next) { next.policy.granularity = unit; });
    // Every field of a label wraps around on New Year's Day.
    changes.emplace_back([unit](auto& next) {
      next.policy = {1, unit, next.policy.zone};
      next.now = new_years_day();
    });
  }
}

void add_column_changes(const RetentionRequest& run, std::vector<Change>& changes) {
  changes.emplace_back([](auto& next) { next.has_null_partition = false; });
  changes.emplace_back([](auto& next) { next.column.width.reset(); });
  changes.emplace_back([](auto& next) { next.column = {}; });
  if (run.column.width) {
    changes.emplace_back([](auto& next) { next.column.kind = ColumnKind::instant; });
    for (const Unit unit : {Unit::day, Unit::month}) {
      changes.emplace_back([unit](auto& next) { next.column.width = unit; });
    }
  }
  if (run.column.kind == ColumnKind::instant) return;
  // The best-known pattern that does not sort, on the day that shows it.
  changes.emplace_back([](auto& next) {
    next = {new_years_day(),
            {1, Unit::day},
            {ColumnKind::label, Pattern{"MM-dd-yyyy"}},
            next.session_zone};
  });
  for (const char* text : {"yyyy-MM-dd", "yyyy-MM-dd-HH", "yyyy-MM", "MM-dd-yyyy"}) {
    changes.emplace_back([text](auto& next) { next.column = {ColumnKind::label, Pattern{text}}; });
  }
}

// A case that needs a clock change is lost if only its zone or its year changes. These move it to a
// well-known clock change, at the same distance.
void add_moves_to_familiar_changes(const RetentionRequest& run, std::vector<Change>& changes) {
  const bool is_zoned = run.policy.zone.has_value();
  const Zone zone = run.policy.zone.value_or(run.session_zone);
  const Instant change = zone.span_at(run.now + 26h).begin;
  if (change < run.now - 400 * 24h) return;
  const Zone familiar = familiar_zones().front();
  const OffsetSpan summer =
      familiar.span_at(as_if_utc(reading_of({.year = familiar_year, .month = 7})));
  for (const Instant target : {summer.begin, summer.end}) {
    changes.emplace_back([=](RetentionRequest& next) {
      (is_zoned ? next.policy.zone.emplace() : next.session_zone) = familiar;
      next.now = target + (next.now - change);
    });
  }
}

void add_time_changes(std::vector<Change>& changes) {
  for (const Unit unit :
       {Unit::year, Unit::month, Unit::day, Unit::hour, Unit::minute, Unit::second}) {
    for (const int later : {0, 1}) {
      changes.emplace_back([=](auto& next) {
        next.now = as_if_utc(add_periods(round_down(utc_reading(next.now), unit), later, unit));
      });
    }
  }
  changes.emplace_back([](auto& next) {
    const WallClock reading = utc_reading(next.now);
    next.now = as_if_utc(add_periods(reading, familiar_year - civil_of(reading).year, Unit::year));
  });
}

}  // namespace

std::uint64_t complexity(const RetentionRequest& run) {
  const auto count = static_cast<std::uint64_t>(run.policy.count);
  std::uint64_t score = std::uint64_t{60} * std::bit_width(count) +
                        std::min<std::uint64_t>(count, 50) +
                        10 * static_cast<std::uint64_t>(run.policy.granularity) +
                        complexity(run.column, run.policy.granularity) +
                        (run.policy.zone ? 50 + complexity(*run.policy.zone) : 0) +
                        4 * complexity(run.session_zone) + complexity(run.now);
  for (const std::string& label : run.labels) score += complexity(label);
  if (run.has_null_partition) score += 500;
  return score;
}

std::vector<RetentionRequest> simpler_requests(const RetentionRequest& run) {
  std::vector<RetentionRequest> simpler;
  RetentionRequest bare = run;
  bare.labels.clear();
  if (!run.labels.empty()) simpler.push_back(bare);

  std::vector<Change> changes;
  add_moves_to_familiar_changes(run, changes);
  add_policy_changes(run, changes);
  add_column_changes(run, changes);
  add_time_changes(changes);
  for (const Change& change : changes) {
    RetentionRequest next = bare;
    change(next);
    if (complexity(next) >= complexity(bare)) continue;
    // The labels that mattered belonged to the old request, so the new one gets its own.
    if (!run.labels.empty()) {
      next.labels = sample_labels(next);
      std::ranges::move(malformed_labels(next), std::back_inserter(next.labels));
    }
    simpler.push_back(std::move(next));
  }

  for (std::size_t i = run.labels.size(); run.labels.size() > 1 && i-- > 0;) {
    simpler.push_back(bare);
    simpler.back().labels = {run.labels[i]};
  }
  if (run.labels.size() != 1) return simpler;
  for (const std::string& label : malformed_labels(run, familiar_year - 1)) {
    if (complexity(label) >= complexity(run.labels.front())) continue;
    simpler.push_back(bare);
    simpler.back().labels = {label};
  }
  return simpler;
}

}  // namespace retsim
