// What the proof takes on trust, each against the contract that the proof relies on.

#include <random>

#include "model/retention/cutoff.hpp"
#include "model/time/readings.hpp"
#include "model/time/time_text.hpp"
#include "model/time/zone_database.hpp"
#include "properties/proof/prove.hpp"
#include "properties/proof/symbolic/model.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace std::chrono_literals;

namespace {

class Draws {
 public:
  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random_() % end); }
  Unit unit() { return static_cast<Unit>(below(9)); }
  Zone zone() { return Zone::named(zone_names()[random_() % zone_names().size()]); }

  // In the years 1 to 9999, and often at the edge of a period.
  WallClock reading() {
    const Instant first = start_of_year_1 + 800 * 24h;
    const WallClock any =
        utc_reading(first + Duration{below((end_of_year_9999 - 1h - first).count())});
    return below(4) == 0 ? any : round_down(any, unit()) + (below(3) - 1) * 1us;
  }

 private:
  std::mt19937_64 random_{1};
};

}  // namespace

TEST_CASE("round_down and add_periods give the one value that their contracts allow") {
  using symbolic::number;
  Draws draws;
  for (int round = 0; round < 60; ++round) {
    const WallClock reading = draws.reading();
    const auto unit = static_cast<Unit>(round % 9);
    const std::int64_t count = unit > Unit::month ? draws.below(3) - 1 : draws.below(25) - 12;
    CAPTURE(to_text(reading), name_of(unit), count);
    symbolic::Theory theory{{usual_solver_limit}};
    const WallClock start = round_down(reading, unit);
    const symbolic::Term rounded = theory.calendar.round_down(number(reading), unit);
    const symbolic::Term agrees =
        rounded == number(start) &&
        theory.calendar.period_end(number(reading), unit) == number(add_periods(start, 1, unit)) &&
        theory.calendar.add_periods(rounded, number(count), unit) ==
            number(add_periods(start, count, unit)) &&
        theory.calendar.add_periods(number(reading), number(count), unit) ==
            number(add_periods(reading, count, unit));
    theory.solver.assume(theory.calendar.is_real_around(as_if_utc(reading)));
    CHECK(theory.solver.example_of(agrees).has_value());
    CHECK_FALSE(theory.solver.example_of(!agrees).has_value());
  }
}

TEST_CASE("add_periods follows the months, and saturates, at any count") {
  const WallClock least = add_periods({}, std::numeric_limits<std::int64_t>::min(), Unit::day);
  const WallClock most = add_periods({}, std::numeric_limits<std::int64_t>::max(), Unit::day);
  REQUIRE(least.time_since_epoch() == -most.time_since_epoch());
  CHECK(add_periods(most, -110'000'000, Unit::day) == most - 55'000'000 * 24h - 55'000'000 * 24h);
  CHECK(add_periods(most + 60 * 24h, -(std::int64_t{1} << 40), Unit::month) == least);

  Draws draws;
  for (int round = 0; round < 20'000; ++round) {
    const WallClock start = round_down(draws.reading(), Unit::month);
    const std::int64_t back = draws.below(std::int64_t{2} << draws.below(40));
    const WallClock moved = add_periods(start, -back, Unit::month);
    const Civil from = civil_of(start);
    const Civil to = civil_of(moved);
    const std::int64_t months = (from.year - to.year) * 12 + from.month - to.month;
    const Duration length = add_periods(moved, 1, Unit::month) - moved;
    REQUIRE((months == back || (months < back && moved == least)));
    REQUIRE(moved == round_down(moved, Unit::month));
    REQUIRE((length >= 28 * 24h && length <= 31 * 24h && length % 24h == 0h));
  }
}

TEST_CASE("span_at tiles all time with spans of one offset") {
  Draws draws;
  for (int round = 0; round < 20'000; ++round) {
    const Zone zone = draws.zone();
    const std::int64_t years = round % 2 == 0 ? 500 : 279'000;
    const Instant at{Duration{draws.below((years * 365 * 24h) / 1us) * (round % 3 == 0 ? -1 : 1)}};
    const OffsetSpan span = zone.span_at(at);
    CAPTURE(zone.id(), at.time_since_epoch().count());
    REQUIRE(
        (span.begin <= at && at < span.end && span.begin + symbolic::shortest_span <= span.end));
    for (const Instant edge : {span.begin, span.end - 1us}) {
      if (edge == Instant::min() || edge == Instant::max() - 1us) continue;
      const OffsetSpan same = zone.span_at(edge);
      REQUIRE((same.begin == span.begin && same.end == span.end && same.offset == span.offset));
    }
    if (span.end != Instant::max()) REQUIRE(zone.span_at(span.end).begin == span.end);
  }
}

TEST_CASE("dates_skipped counts the dates that are never shown, among many changes") {
  Draws draws;
  const WallClock origin = utc_reading(parse_instant("2030-01-01T00:00Z"));
  int total = 0;
  for (int round = 0; round < 30; ++round) {
    std::vector<OffsetChange> changes;
    std::chrono::seconds offset = -12h;
    for (int day = 0; day < 40; day += 4) {
      const std::chrono::seconds after = offset == -12h ? (12 - draws.below(2)) * 1h : -12h;
      changes.push_back(
          {as_if_utc(origin) + day * 24h + (12 + draws.below(2)) * 1h, offset, after});
      offset = after;
    }
    const Zone zone = invented_zone(-12h, changes);
    const WallClock first = origin + draws.below(20) * 24h;
    int never_shown = 0;
    for (WallClock date = first; date < origin + 40 * 24h; date += 24h) {
      REQUIRE(dates_skipped(zone, first, date) == never_shown);
      if (zone.wall(first_reaching(zone, date)) >= date + 24h) ++never_shown;
    }
    total += never_shown;
  }
  CHECK(total > 10);
}

TEST_CASE("labels sort as the periods that they name") {
  std::vector<Pattern> patterns{Pattern{"yyyyDDD"}, Pattern{"'dt='yyyy-MM-dd'T'HH"},
                                Pattern{"yyyy-MM-dd EEE"}, Pattern{"uuuu/QQ/MM"}};
  for (int width = 0; width < 9; ++width) {
    const RetentionLayout layout{Unit::day, ColumnKind::label, static_cast<Unit>(width)};
    const RetentionRequest request = request_for(layout, {}, 1, {});
    REQUIRE(layout_of(request) == layout);
    patterns.push_back(request.column.pattern);
  }
  Draws draws;
  for (const Pattern& pattern : patterns) {
    REQUIRE(pattern.disorder().empty());
    for (int round = 0; round < 1000; ++round) {
      const WallClock one = draws.reading();
      const WallClock other = round % 2 == 0 ? draws.reading() : add_periods(one, -1, draws.unit());
      const auto order = pattern.format(one, {}, {}) <=> pattern.format(other, {}, {});
      REQUIRE((order == (round_down(one, pattern.unit()) <=> round_down(other, pattern.unit()))));
    }
  }
}

TEST_CASE("decide gives the result of cutoff_of") {
  Draws draws;
  const RetentionRules reference;
  for (int round = 0; round < 10'000; ++round) {
    constexpr std::array units{Unit::hour, Unit::day, Unit::month, Unit::year};
    const auto kind = static_cast<ColumnKind>(draws.below(3));
    const Unit width = kind == ColumnKind::label ? draws.unit() : units.at(draws.below(4));
    const RetentionRequest request =
        request_for({units.at(draws.below(4)), kind, width}, as_if_utc(draws.reading()),
                    1 + draws.below(std::int64_t{1} << draws.below(31)), draws.zone());
    const WallClock cutoff = cutoff_of(request, promise_of(request));
    const ColumnValue expected = kind == ColumnKind::label
                                     ? ColumnValue{request.column.pattern.format(cutoff, {}, {})}
                                     : as_if_utc(cutoff);
    REQUIRE((decide(reference, request).delete_before == expected));
  }
}
