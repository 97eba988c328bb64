#include <cctz/time_zone.h>

#include "model/time/calendar.hpp"
#include "model/time/zone.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace std::chrono_literals;

TEST_CASE("offsets agree with cctz's own lookup, in every zone and far beyond its table") {
  for (const std::string& name : zone_names()) {
    cctz::time_zone direct;
    REQUIRE(cctz::load_time_zone(name, &direct));
    const Zone zone = Zone::named(name);
    int differences = 0;
    for (const int year : {1850, 1975, 2024, 2038, 2100, 2407, 2437, 2438, 2900, 9998}) {
      for (Instant at = as_if_utc(reading_of({.year = year})), end = at + 366 * 24h; at < end;
           at += 500h) {
        const auto expected = direct.lookup(std::chrono::floor<std::chrono::seconds>(at)).offset;
        differences += zone.offset_at(at).count() != expected ? 1 : 0;
      }
    }
    CAPTURE(name);
    CHECK(differences == 0);
  }
}
