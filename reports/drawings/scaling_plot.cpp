#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

constexpr Box frame{.x = 64, .y = 24, .width = 370, .height = 250};
// Series differ in their marks and dashes too, for those who cannot see colours.
constexpr std::array colours{"accent", "bad", "good", "other", "doubtful", "faint"};
constexpr std::array dashes{"", "dashed", "dotted"};
constexpr std::size_t shape_count = 5;

// From one power of ten to another.
struct LogAxis {
  int low = 400;
  int high = -400;

  void cover(double value) {
    low = std::min(low, static_cast<int>(std::floor(std::log10(value))));
    high = std::max({high, static_cast<int>(std::ceil(std::log10(value))), low + 1});
  }
  [[nodiscard]] double share(double power) const { return (power - low) / (high - low); }
  [[nodiscard]] int step(int most_labels) const { return 1 + (high - low) / most_labels; }
};

void draw_grid(Canvas& canvas, const LogAxis& sizes, const LogAxis& costs) {
  const double bottom = frame.y + frame.height;
  for (int power = sizes.low; power <= sizes.high; power += sizes.step(6)) {
    const double x = frame.x + frame.width * sizes.share(power);
    canvas.line({{x, frame.y}, {x, bottom}}, "grid");
    canvas.text({x, bottom + 12}, rounded_text(std::pow(10.0, power)), "middle faint");
  }
  for (int power = costs.low; power <= costs.high; power += costs.step(10)) {
    const double y = bottom - frame.height * costs.share(power);
    canvas.line({{frame.x, y}, {frame.x + frame.width, y}}, "grid");
    canvas.text({frame.x - 8, y}, rounded_text(std::pow(10.0, power)), "end faint");
  }
}

void draw_series(Canvas& canvas, std::size_t index, const std::vector<Point>& line,
                 const std::vector<Point>& marks) {
  const char* colour = colours.at(index % colours.size());
  canvas.line(line, fmt::format("stroke thick {} {}", colour, dashes.at(index % dashes.size())));
  const std::string style = fmt::format("solid {}", colour);
  for (const auto& [x, y] : marks) {
    switch (index % shape_count) {
      case 0:
        canvas.dot({x, y}, 4, style);
        break;
      case 1:
        canvas.polygon({{x - 4, y - 4}, {x + 4, y - 4}, {x + 4, y + 4}, {x - 4, y + 4}}, style);
        break;
      case 2:
        canvas.polygon({{x, y - 5}, {x + 5, y + 4}, {x - 5, y + 4}}, style);
        break;
      case 3:
        canvas.polygon({{x, y - 5}, {x + 5, y}, {x, y + 5}, {x - 5, y}}, style);
        break;
      default:
        canvas.polygon({{x, y + 5}, {x + 5, y - 4}, {x - 5, y - 4}}, style);
    }
  }
}

}  // namespace

std::vector<ScalingPlot::Point> plottable_points(const ScalingPlot::Series& series) {
  std::vector<ScalingPlot::Point> points = series.points;
  std::erase_if(points, [](const ScalingPlot::Point& point) {
    return !(point.size > 0 && point.cost > 0 && std::isfinite(point.size + point.cost));
  });
  std::ranges::sort(points, {}, &ScalingPlot::Point::size);
  return points;
}

std::string rounded_text(double value) {
  if (value < 1e3 || value >= 1e15) return fmt::format("{:.3g}", value);
  return with_commas(static_cast<std::uint64_t>(std::llround(value)));
}

void draw(Canvas& canvas, const ScalingPlot& plot) {
  LogAxis sizes;
  LogAxis costs;
  for (const ScalingPlot::Series& series : plot.series) {
    for (const ScalingPlot::Point& point : plottable_points(series)) {
      sizes.cover(point.size);
      costs.cover(point.cost);
    }
  }
  draw_grid(canvas, sizes, costs);
  const double bottom = frame.y + frame.height;
  canvas.text({0, line_height / 2}, fitted(plot.cost_label, drawing_width), "bold");
  canvas.text({frame.x + frame.width / 2, bottom + 30}, fitted(plot.size_label, frame.width),
              "middle bold");
  for (std::size_t index = 0; index < plot.series.size(); ++index) {
    std::vector<Point> points;
    for (const ScalingPlot::Point& point : plottable_points(plot.series[index])) {
      points.push_back({frame.x + frame.width * sizes.share(std::log10(point.size)),
                        bottom - frame.height * costs.share(std::log10(point.cost))});
    }
    draw_series(canvas, index, points, points);
    const double key = bottom + 52 + (line_height + 2) * static_cast<double>(index);
    draw_series(canvas, index, {{frame.x, key}, {frame.x + 36, key}}, {{frame.x + 18, key}});
    canvas.text({frame.x + 44, key}, fitted(plot.series[index].name, frame.width - 20), "");
  }
}

}  // namespace retsim::reports
