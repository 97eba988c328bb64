#include "reports/compose/extent.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "properties/generators/clock_changes.hpp"

namespace retsim::reports {
namespace {

bool is_charted(int year) { return year >= first_charted_year && year <= last_charted_year; }

struct Years {
  std::set<int> charted;
  std::set<int> others;
};

Years years_of(const Finding& finding) {
  Years years;
  for (const auto& entry : finding.years_by_zone) {
    for (const int year : entry.second)
      (is_charted(year) ? years.charted : years.others).insert(year);
  }
  return years;
}

// "1970 to 2100", of a set that is not empty.
std::string year_span(const std::set<int>& years) {
  if (years.size() == 1) return std::to_string(*years.begin());
  return fmt::format("{} to {}", *years.begin(), *years.rbegin());
}

std::string years_text(const Years& years) {
  if (years.charted.empty())
    return (years.others.size() == 1 ? "year " : "years ") + year_span(years.others);
  if (years.others.empty()) return year_span(years.charted);
  return fmt::format("{} and {}", year_span(years.charted),
                     count_of(years.others.size(), "other year"));
}

// Well-known zones first, and then those with the most failing years.
std::string example_zones(const Finding& finding) {
  constexpr std::size_t shown = 3;
  auto zones =
      finding.years_by_zone | std::views::keys | std::ranges::to<std::vector<std::string>>();
  std::ranges::stable_sort(zones, std::greater{}, [&](const std::string& zone) {
    return std::pair{std::ranges::count(familiar_zones(), zone, &Zone::id),
                     finding.years_by_zone.at(zone).size()};
  });
  if (zones.size() <= shown) return join(zones, ", ");
  const std::size_t others = zones.size() - shown;
  zones.resize(shown);
  return fmt::format("{} and {} more", join(zones, ", "), others);
}

}  // namespace

std::string extent_of(const Finding& finding) {
  std::string cases = count_of(finding.failures, "failing case");
  const Years years = years_of(finding);
  if (years.charted.empty() && years.others.empty()) return cases;
  return fmt::format("{}, {}, in {}: {}", cases, years_text(years),
                     count_of(finding.years_by_zone.size(), "zone"), example_zones(finding));
}

Figure zones_figure(const Finding& finding) {
  FailingZones zones{.description = extent_of(finding)};
  for (const auto& [zone, years] : finding.years_by_zone) {
    for (const int year : years) {
      if (is_charted(year)) zones.years_by_zone[zone].push_back(year);
    }
  }
  if (const std::size_t others = years_of(finding).others.size(); others > 0) {
    zones.other_years =
        fmt::format("It also fails in {} before {} or after {}.", count_of(others, "year"),
                    first_charted_year, last_charted_year);
  }
  return {std::move(zones)};
}

// Zones that fail in the same years share a row.
Folded folded_zones(const Finding& finding) {
  std::map<std::string, std::vector<std::string>> zones_by_years;
  for (const auto& [zone, years] : finding.years_by_zone) {
    zones_by_years[ranges_text(years)].push_back(zone);
  }
  std::map<std::string, std::string> years_by_zones;
  for (const auto& [years, zones] : zones_by_years) years_by_zones[join(zones, ", ")] = years;
  Table table{.columns = {{"Zones"}, {"Years"}}};
  for (const auto& [zones, years] : years_by_zones) table.rows.push_back({zones, years});
  return {"Every zone and year", blocks_of(std::move(table))};
}

std::string ranges_text(const std::set<int>& numbers) {
  std::vector<std::string> runs;
  for (auto first = numbers.begin(); first != numbers.end();) {
    auto last = first;
    while (std::next(last) != numbers.end() && *std::next(last) - 1 == *last) ++last;
    runs.push_back(first == last ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = std::next(last);
  }
  return join(runs, ", ");
}

}  // namespace retsim::reports
