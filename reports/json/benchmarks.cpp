#include "reports/json/benchmarks.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/text.hpp"

namespace retsim::reports {
namespace {

struct Name {
  std::string family;
  std::string series;
  std::string size_label;
  std::int64_t size = 0;
};

// "csv/duckdb/tables:10000/iterations:1/real_time"
std::optional<Name> parse_name(const std::string& text) {
  constexpr std::array<std::string_view, 3> settings{"iterations", "repeats", "threads"};
  std::vector<std::string> parts;
  for (const std::string_view part : split(text, '/')) {
    const std::size_t colon = part.find(':');
    const std::string_view label = colon == std::string_view::npos ? "size" : part.substr(0, colon);
    const auto size =
        parse_integer(colon == std::string_view::npos ? part : part.substr(colon + 1));
    if (!size || parts.empty()) {
      parts.emplace_back(part);
    } else if (std::ranges::count(settings, label) == 0) {
      const std::string series = join({parts.begin() + 1, parts.end()}, "/");
      return Name{parts[0], series.empty() ? parts[0] : series, std::string{label}, *size};
    }
  }
  return {};
}

double seconds_of(Cursor row) {
  constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
  constexpr std::array<double, 4> per_second{1e9, 1e6, 1e3, 1};
  return row["real_time"].number() / per_second.at(row["time_unit"].choice(units));
}

bool is_measurement(Cursor row) {
  if (row.has("error_occurred") || row.has("skipped")) return false;
  return !row.has("aggregate_name") || row["aggregate_name"].text() == "median";
}

// The item called `name`, which is added if it is new.
template <typename Item>
Item& named(std::vector<Item>& items, std::string Item::* key, const std::string& name) {
  const auto found = std::ranges::find(items, name, key);
  Item& item = found == items.end() ? items.emplace_back() : *found;
  item.*key = name;
  return item;
}

void keep_medians(ScalingPlot::Series& series) {
  std::map<double, std::vector<double>> costs_by_size;
  for (const ScalingPlot::Point& point : series.points)
    costs_by_size[point.size].push_back(point.cost);
  series.points.clear();
  for (auto& [size, costs] : costs_by_size) {
    std::ranges::sort(costs);
    series.points.push_back(
        {size, costs[(costs.size() - 1) / 2] / 2 + costs[costs.size() / 2] / 2});
  }
}

}  // namespace

std::vector<ScalingPlot> benchmark_plots(Cursor root) {
  const std::optional<Cursor> context = root.find("context");
  if (context && context->has("retsim_bench_format")) {
    const Cursor version = (*context)["retsim_bench_format"];
    if (version.text() != "1") version.fail("this retsim reads only version 1 of a benchmark run.");
  }
  std::vector<ScalingPlot> plots;
  for (const Cursor row : root["benchmarks"].items()) {
    const std::optional<Name> name = parse_name(row["run_name"].text());
    if (!name || !is_measurement(row)) continue;
    ScalingPlot& plot = named(plots, &ScalingPlot::title, name->family);
    plot.size_label = name->size_label;
    plot.cost_label = "seconds";
    named(plot.series, &ScalingPlot::Series::name, name->series)
        .points.push_back({static_cast<double>(name->size), seconds_of(row)});
  }
  if (plots.empty()) root["benchmarks"].fail("no benchmark was measured at a size.");
  for (ScalingPlot& plot : plots) std::ranges::for_each(plot.series, keep_medians);
  return plots;
}

}  // namespace retsim::reports
