#include "connect/runner/zone_corrections.hpp"

#include <algorithm>
#include <array>

namespace retsim {
namespace {

struct Correction {
  const char* zone;
  int first_year;
  int last_year;
};

// From comparing the compiled releases. The zones in tzdata's NEWS, under "Changes to past
// timestamps", belong here. Casey is here for a change of 3 hours, which holds for ever after.
constexpr auto corrections = std::to_array<Correction>({
    {"America/Bahia_Banderas", 1970, 1970},
    {"America/Bogota", 1992, 1993},
    {"America/Cambridge_Bay", 1972, 1979},
    {"America/Cancun", 1981, 1997},
    {"America/Guyana", 1975, 1992},
    {"America/Hermosillo", 1970, 1970},
    {"America/Inuvik", 1972, 1979},
    {"America/Iqaluit", 1972, 1979},
    {"America/Mazatlan", 1970, 1970},
    {"America/Merida", 1981, 1982},
    {"America/Rankin_Inlet", 1972, 1979},
    {"America/Resolute", 1972, 1979},
    {"America/Tijuana", 1970, 1975},
    {"Antarctica/Casey", 2020, 9999},
    {"Antarctica/Macquarie", 2011, 2019},
    {"Antarctica/Vostok", 1970, 2023},
    {"Asia/Gaza", 1980, 2015},
    {"Asia/Hebron", 1980, 2015},
    {"Asia/Jerusalem", 1980, 1985},
    {"Asia/Kuala_Lumpur", 1981, 1982},
    {"Asia/Manila", 1977, 1990},
    {"Asia/Singapore", 1981, 1982},
    {"Asia/Tehran", 1977, 1979},
    {"Atlantic/Azores", 1977, 1993},
    {"Atlantic/Madeira", 1977, 1986},
    {"Europe/Budapest", 1980, 1983},
    {"Europe/Chisinau", 2022, 2026},
    {"Europe/Kyiv", 1992, 1996},
    {"Europe/Lisbon", 1978, 1985},
    {"Europe/Simferopol", 1992, 1995},
    {"Pacific/Efate", 1973, 1984},
    {"Pacific/Niue", 1970, 1978},
});

// Names that became links, and so took on another zone's history. That zone's did not change.
constexpr auto merged_names = std::to_array<Correction>({
    {"America/Nipigon", 1970, 1973},
    {"America/Pangnirtung", 1970, 1995},
    {"America/Rainy_River", 1970, 2005},
    {"America/Thunder_Bay", 1973, 1973},
    {"America/Yellowknife", 1972, 1979},
    {"Asia/Choibalsan", 1983, 2008},
    {"Australia/Currie", 1970, 1971},
    {"EET", 1975, 1980},
    {"Europe/Uzhgorod", 1990, 1996},
    {"Europe/Zaporozhye", 1990, 1996},
    {"WET", 1970, 1996},
});

}  // namespace

bool was_corrected(const Zone& zone, std::int64_t year) {
  const auto covers_year = [&](const Correction& one) {
    return year >= one.first_year && year <= one.last_year;
  };
  const auto has_its_name = [&](const Correction& one) {
    return covers_year(one) && zone.id() == one.zone;
  };
  const auto has_its_history = [&](const Correction& one) {
    const std::optional<Zone> corrected = covers_year(one) ? Zone::find(one.zone) : std::nullopt;
    return corrected && std::ranges::equal(corrected->changes(), zone.changes());
  };
  return std::ranges::any_of(merged_names, has_its_name) ||
         std::ranges::any_of(corrections, has_its_history);
}

}  // namespace retsim
