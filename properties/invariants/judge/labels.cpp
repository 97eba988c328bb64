#include "properties/invariants/judge/labels.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "properties/invariants/judge/periods.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::array coarsest_first{Unit::year,   Unit::quarter,     Unit::month,
                                    Unit::day,    Unit::hour,        Unit::minute,
                                    Unit::second, Unit::millisecond, Unit::microsecond};

// The fields of this reading all differ, so each can be found in its label.
constexpr WallClock sample_reading =
    std::chrono::local_days{std::chrono::year{1987} / 6 / 25} + 14h + 38min + 49s;
constexpr std::array<std::string_view, 6> sample_fields{"1987", "06", "25", "14", "38", "49"};

struct PatternFacts {
  Unit unit = Unit::year;
  bool sorts = false;
  bool shows_zone = false;
  std::array<std::size_t, sample_fields.size()> field_offsets{};
};

const Zone& named_utc() {
  static const Zone utc = Zone::named("UTC");
  return utc;
}

std::string label_at(WallClock reading, const Pattern& pattern) {
  return pattern.format(reading, 0s, named_utc());
}

// Whether `holds` for each of the first `count` periods of year 1 and after.
template <typename Predicate>
bool for_first_periods(int count, Unit unit, Predicate holds) {
  for (Period period = period_holding(least_reading, unit); count > 0; --count) {
    if (!holds(period)) return false;
    period = period_holding(period.end, unit);
  }
  return true;
}

// The coarsest unit whose periods begin and end with one label.
Unit unit_of_labels(const Pattern& pattern) {
  return *std::ranges::find_if(coarsest_first, [&](Unit unit) {
    return for_first_periods(8, unit, [&](Period period) {
      return label_at(period.begin, pattern) == label_at(period.end - tick, pattern);
    });
  });
}

// Each period must have a greater label than the one before. 1,100 periods of each unit take every
// field through all its values, and the year from one digit to four.
bool labels_sort(const Pattern& pattern, Unit finest) {
  return std::ranges::all_of(coarsest_first, [&](Unit unit) {
    return unit < finest || for_first_periods(
                                1100, unit,
                                [&](Period period) {
                                  const std::string last = label_at(period.end - tick, pattern);
                                  const std::string next = label_at(period.end, pattern);
                                  // Tenths of a second have no unit of their own, so several
                                  // periods share a label.
                                  return last < next || (last == next && unit < Unit::second);
                                });
  });
}

PatternFacts examine(const Pattern& pattern) {
  PatternFacts facts;
  if (!pattern.flaw().empty()) return facts;
  try {
    const std::string sample = label_at(sample_reading, pattern);
    for (std::size_t field = 0; field < sample_fields.size(); ++field) {
      facts.field_offsets.at(field) = sample.find(sample_fields.at(field));
    }
    facts.unit = unit_of_labels(pattern);
    facts.sorts = labels_sort(pattern, facts.unit);
    facts.shows_zone = pattern.format(sample_reading, 1h, Zone::named("+01:00")) != sample;
  } catch (const Error&) {
    facts.shows_zone = true;  // Only names that need the JDK's locale data cannot be printed.
  }
  return facts;
}

const PatternFacts& facts_of(const Pattern& pattern) {
  static std::map<std::string, PatternFacts> known;
  static std::mutex mutex;
  // The sweep asks about one pattern millions of times in a row.
  thread_local const decltype(known)::value_type* last = nullptr;
  if (last == nullptr || last->first != pattern.text()) {
    const std::scoped_lock lock{mutex};
    const auto [entry, is_new] = known.try_emplace(pattern.text());
    if (is_new) entry->second = examine(pattern);
    last = &*entry;
  }
  return last->second;
}

// Reads the digits that stand where the sample's label has its fields. It may well be wrong.
WallClock guess_reading(std::string_view text, const PatternFacts& facts) {
  std::array<int, sample_fields.size()> fields{1, 1, 1, 0, 0, 0};
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (facts.field_offsets.at(field) >= text.size()) continue;
    const auto digits = text.substr(facts.field_offsets.at(field), sample_fields.at(field).size());
    std::from_chars(digits.data(), digits.data() + digits.size(), fields.at(field));
  }
  const auto [year, month, day, hour, minute, second] = fields;
  const WallClock reading = month_start(year * 12 + month - 1) + (day - 1) * 24h + hour * 1h +
                            minute * 1min + second * 1s;
  return period_holding(std::clamp(reading, least_reading, greatest_reading - tick), facts.unit)
      .begin;
}

}  // namespace

bool has_ordered_column(const RetentionRequest& run) {
  if (run.column.kind != ColumnKind::label) return true;
  const PatternFacts& facts = facts_of(run.column.pattern);
  return facts.sorts && !(facts.shows_zone && run.policy.zone);
}

Unit partition_unit(const RetentionRequest& run) {
  if (run.column.kind == ColumnKind::label) return facts_of(run.column.pattern).unit;
  return run.column.width.value_or(run.policy.granularity);
}

bool shows_zone(const Pattern& pattern) { return facts_of(pattern).shows_zone; }

std::string label_of(Instant row, const RetentionRequest& run) {
  return run.column.pattern.format(row, run.policy.zone.value_or(named_utc()));
}

LabelPosition position_of(std::string_view text, const RetentionRequest& run) {
  const Pattern& pattern = run.column.pattern;
  const WallClock guess = guess_reading(text, facts_of(pattern));
  if (label_at(guess, pattern) == text) return {guess, true};
  const WallClock found = first_where(least_reading, greatest_reading, [&](WallClock reading) {
    return label_at(reading, pattern) >= text;
  });
  return {found, label_at(found, pattern) == text};
}

}  // namespace retsim
