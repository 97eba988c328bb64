// Zones that load, though no database has their like. Some are beyond the proof's hypotheses.

#include <random>

#include "model/retention/cutoff.hpp"
#include "model/time/zone_database.hpp"
#include "model/variant.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/retention_case.hpp"
#include "tests/retention/requests.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;
using namespace std::chrono_literals;

namespace {

// Six changes in a few days, of any size, and as close together as a zone may have them.
Zone wild_zone(std::mt19937_64& random) {
  const auto any_offset = [&] {
    constexpr std::array<int, 8> minutes{-1439, -720, -660, -25, 0, 345, 840, 1439};
    return std::chrono::seconds{60 * minutes.at(random() % minutes.size())};
  };
  const std::chrono::seconds first = any_offset();
  std::vector<OffsetChange> changes;
  OffsetChange last{parse_instant("2030-01-28T00:00Z"), first, first};
  while (changes.size() < 6) {
    OffsetChange next{last.at, last.after, any_offset()};
    if (next.after == next.before) continue;
    next.at += std::max({1s, last.before - last.after, next.before - next.after}) +
               static_cast<int>(random() % 40) * 15min;
    changes.push_back(last = next);
  }
  return invented_zone(first, changes);
}

}  // namespace

TEST_CASE("the hourly cutoff does not move back when a change moves the hour's start") {
  const Zone adds_half_an_hour =
      invented_zone(0s, {{parse_instant("2030-06-01T02:15Z"), 0s, 30min}});
  for (const auto& [zone, change] :
       {std::pair{Zone::named("Europe/Athens"), "1916-07-27T22:26:08Z"},
        std::pair{adds_half_an_hour, "2030-06-01T02:15Z"}}) {
    RetentionRequest request = run(change, zone.id(), "1h", "wall-clock");
    const Instant end = request.now + 2h;
    Instant last = start_of_year_1;
    for (request.now -= 2h; request.now < end; request.now += 1s) {
      const Instant promise = promise_of(request);
      REQUIRE(promise >= last);
      last = promise;
    }
  }
}

TEST_CASE("a zone that goes back by 26 hours keeps the readings that it will repeat") {
  const Zone zone = invented_zone(14h, {{parse_instant("2030-06-01T10:30Z"), 14h, -12h}});
  // At 09:00Z the clock shows 23:00, and 25.5 hours later it goes back to 22:30 of that day.
  CHECK(to_text(settled(zone, parse_instant("2030-05-31T09:00Z"))) == "2030-05-31 22:30");
  const RetentionRequest request = run("2030-05-31T10:00Z", zone.id(), "1h", "yyyy-MM-dd-HH");
  CHECK(decide(RetentionRules{}, request).delete_before == ColumnValue{"2030-05-31-22"});
}

TEST_CASE("no zone that could load loses rows") {
  std::mt19937_64 random{1};
  const Variant reference;
  for (int round = 0; round < 40; ++round) {
    const Zone zone = wild_zone(random);
    for (const char* keep : {"1h", "30h", "1d", "3d", "1m"}) {
      for (const char* column : {"instant", "wall-clock", "yyyy-MM-dd", "yyyy-MM-dd-HH"}) {
        RetentionRequest request = run("2030-01-26T00:00Z", zone.id(), keep, column);
        for (; request.now < zone.changes().back().at + 96h; request.now += 7h + 1min) {
          const Trial trial = try_case(*retention_case(request, {}), reference);
          const Violation* loss = trial.broke(Invariant::never_delete_early);
          if (loss == nullptr && trial.judgement.checked.has(Invariant::never_delete_early))
            continue;
          FAIL(round << ' ' << keep << ' ' << column << ' ' << to_text(request.now));
        }
      }
    }
  }
  SUCCEED();
}
