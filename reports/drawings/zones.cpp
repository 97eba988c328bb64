#include <fmt/core.h>

#include <algorithm>

#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

constexpr std::size_t most_rows = 8;
constexpr double plot_left = 136;
constexpr double row_height = 20;

struct ZoneRow {
  std::string name;
  std::size_t zones = 0;
  std::map<int, int> zones_by_year;
};

void add_zone(ZoneRow& row, const std::vector<int>& years) {
  ++row.zones;
  for (const int year : years) ++row.zones_by_year[year];
}

// The regions with the most zones, then all the rest together.
std::vector<ZoneRow> region_rows(const FailingZones& zones) {
  const auto region_of = [](const std::string& zone) {
    return zone.find('/') == std::string::npos ? "" : zone.substr(0, zone.find('/'));
  };
  std::map<std::string, ZoneRow> regions;
  for (const auto& [zone, years] : zones.years_by_zone) add_zone(regions[region_of(zone)], years);

  std::vector<ZoneRow> rows;
  for (const auto& [name, row] : regions) {
    if (!name.empty()) rows.push_back({name, row.zones, row.zones_by_year});
  }
  std::ranges::stable_sort(rows, std::greater{}, &ZoneRow::zones);
  rows.resize(std::min(rows.size(), most_rows - 1));
  ZoneRow others{"others"};
  for (const auto& [zone, years] : zones.years_by_zone) {
    if (std::ranges::count(rows, region_of(zone), &ZoneRow::name) == 0) add_zone(others, years);
  }
  if (others.zones > 0) rows.push_back(others);
  for (ZoneRow& row : rows) row.name += fmt::format(" ({})", row.zones);
  return rows;
}

std::vector<ZoneRow> rows_of(const FailingZones& zones) {
  if (zones.years_by_zone.size() > most_rows) return region_rows(zones);
  std::vector<ZoneRow> rows;
  for (const auto& [zone, years] : zones.years_by_zone)
    add_zone(rows.emplace_back(ZoneRow{zone}), years);
  return rows;
}

struct YearAxis {
  double right = 0;

  [[nodiscard]] double x(int year) const {
    return plot_left + (right - plot_left) * (year - first_charted_year) /
                           (last_charted_year + 1 - first_charted_year);
  }
};

// One outline for each row, with corners only where the count changes.
std::vector<Point> bar_outline(const ZoneRow& row, const YearAxis& axis, double base) {
  std::vector<Point> points;
  double level = base;
  for (int year = first_charted_year; year <= last_charted_year + 1; ++year) {
    const auto found = row.zones_by_year.find(year);
    const double share =
        found == row.zones_by_year.end() ? 0 : found->second / static_cast<double>(row.zones);
    const double next = share == 0 ? base : base - 2 - share * (row_height - 7);
    if (next == level) continue;
    points.insert(points.end(), {{axis.x(year), level}, {axis.x(year), next}});
    level = next;
  }
  return points;
}

}  // namespace

void draw(Canvas& canvas, const FailingZones& zones) {
  const std::vector<ZoneRow> rows = rows_of(zones);
  const YearAxis axis{.right = canvas.width() - 12};

  canvas.text({0, canvas.height() + line_height / 2}, "Where and when it fails", "bold");
  const double top = canvas.height();
  double base = top;
  for (const ZoneRow& row : rows) {
    base += row_height;
    canvas.text({plot_left - 8, base - 7}, fitted(row.name, plot_left - 8), "end");
    canvas.line({{plot_left, base}, {axis.right, base}}, "grid");
    canvas.polygon(bar_outline(row, axis, base), "solid bad");
  }
  for (const int year : {first_charted_year, 2000, 2050, last_charted_year}) {
    canvas.line({{axis.x(year), top}, {axis.x(year), base + 3}}, "grid");
    canvas.text({axis.x(year), base + 12}, std::to_string(year), "middle faint");
  }
  if (zones.years_by_zone.size() > most_rows) {
    canvas.note(
        "Each row is a region, with its number of failing zones. Height is the share of them that "
        "fail in that year.");
  }
  if (!zones.other_years.empty()) canvas.note(zones.other_years);
}

}  // namespace retsim::reports
