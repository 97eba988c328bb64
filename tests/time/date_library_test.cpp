#include <date/tz.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "model/time/zone.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;

namespace {

// The last line of a TZif file, such as "CET-1CEST,M3.5.0,M10.5.0/3", has commas if clocks go on
// changing after its table.
bool ends_in_a_yearly_rule(const std::string& name) {
  const char* chosen = std::getenv("TZDIR");
  const std::filesystem::path folder = chosen != nullptr ? chosen : "/usr/share/zoneinfo";
  std::ifstream file{folder / name, std::ios::binary};
  std::string last_line;
  for (std::string line; std::getline(file, line);) last_line = line;
  return last_line.find(',') != std::string::npos;
}

}  // namespace

// date reads the same files with other code. It stops being right where a file's table ends, which
// in a slim file is the year that the present rule began.
TEST_CASE("offset changes agree with the date library up to 2037") {
  const date::sys_seconds end = date::sys_days{date::year{2037} / 1 / 1};
  const date::sys_seconds past_every_table = date::sys_days{date::year{9999} / 1 / 1};
  std::size_t changes = 0;
  for (const std::string& name : zone_names()) {
    const date::time_zone* theirs = date::locate_zone(name);
    const date::sys_seconds last_listed = theirs->get_info(past_every_table).begin;
    const date::sys_seconds limit = ends_in_a_yearly_rule(name) ? std::min(end, last_listed) : end;
    const Zone ours = Zone::named(name);
    int differences = 0;
    for (date::sys_seconds at{}; at < limit; ++changes) {
      const date::sys_info info = theirs->get_info(at);
      const date::sys_seconds next = std::min(info.end, limit);
      differences += ours.offset_at(at) != info.offset || ours.span_at(at).end < next ? 1 : 0;
      at = next;
    }
    CAPTURE(name);
    CHECK(differences == 0);
  }
  CHECK(changes > 10'000);
}
