#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

using Stretch = AnalyzerTimeline::Stretch;

constexpr std::size_t most_stretches = 16;
constexpr double stretch_height = 14;

struct StretchLook {
  const char* word;
  const char* colour;
  const char* manner;
};
constexpr std::array<StretchLook, 7> stretch_looks{{
    {"succeeded", "good", "solid"},
    {"failed", "bad", "solid"},
    {"live", "accent", "tinted thick"},
    {"cancelled", "faint", "tinted"},
    {"wait", "faint", "stroke dashed"},
    {"timeout", "doubtful", "tinted dotted thick"},
    {"breaker open", "other", "tinted dashed thick"},
}};

// Distances grow as the square root of time, so that an hour can be seen beside a month.
std::map<Instant, double> positions(const std::vector<Stretch>& stretches, Instant now,
                                    double axis_left, double right) {
  std::map<Instant, double> x{{now, 0}};
  for (const Stretch& stretch : stretches) x.insert({{stretch.begin, 0}, {stretch.end, 0}});
  for (auto left = x.begin(), next = std::next(left); next != x.end(); left = next++) {
    next->second =
        left->second + std::sqrt(static_cast<double>((next->first - left->first).count()));
  }
  const double scale = (right - axis_left) / std::max(x.rbegin()->second, 1.0);
  for (auto& entry : x) entry.second = axis_left + entry.second * scale;
  return x;
}

std::string when(const Stretch& stretch) {
  std::string begin = to_text(utc_reading(stretch.begin));
  if (stretch.end == stretch.begin) return begin;
  return fmt::format("{} for {}", begin, to_text(stretch.end - stretch.begin));
}

// The kind is always in words, for those who cannot see its colour.
std::string title_of(const Stretch& stretch, const StretchLook& look) {
  if (stretch.label.empty()) return look.word;
  if (lower_case(stretch.label).find(look.word) != std::string::npos) return stretch.label;
  return fmt::format("{}: {}", look.word, stretch.label);
}

// Returns the top of the next row.
double draw_row(Canvas& canvas, const Stretch& stretch, const std::map<Instant, double>& x,
                double top) {
  const StretchLook& look = stretch_looks.at(static_cast<std::size_t>(stretch.kind));
  const double words_width = canvas.width() / 2 - 12;
  canvas.line({{0, top}, {canvas.width(), top}}, "grid");
  double y = top + 4 + line_height / 2;
  y = canvas.lines({0, y}, lines_within(title_of(stretch, look), words_width),
                   fmt::format("bold {}", look.colour));
  y = canvas.lines({0, y}, lines_within(when(stretch), words_width), "faint");

  const double bottom = y - line_height / 2 + 4;
  const double middle = (top + bottom) / 2;
  const double left = x.at(stretch.begin);
  const std::string style = fmt::format("{} {}", look.manner, look.colour);
  if (stretch.end == stretch.begin) {
    canvas.dot({left, middle}, stretch_height / 2, style);
  } else {
    canvas.rect({left, middle - stretch_height / 2, std::max(x.at(stretch.end) - left, 3.0),
                 stretch_height},
                style);
  }
  return bottom;
}

}  // namespace

void draw(Canvas& canvas, const AnalyzerTimeline& timeline) {
  std::vector<Stretch> stretches = timeline.stretches;
  std::ranges::stable_sort(stretches, {}, &Stretch::begin);
  const std::size_t hidden = stretches.size() - std::min(stretches.size(), most_stretches);
  stretches.erase(stretches.begin(), stretches.begin() + static_cast<std::ptrdiff_t>(hidden));
  const std::map<Instant, double> x =
      positions(stretches, timeline.now, canvas.width() / 2, canvas.width() - 14);

  const double top = canvas.height() + line_height;
  const double now = x.at(timeline.now);
  canvas.text({now, top - line_height / 2}, "now", "middle bold");
  canvas.text({0, top - line_height / 2},
              hidden > 0 ? "⋮ " + count_of(hidden, "earlier row") : "UTC, not to scale", "faint");
  double y = top + 2;
  for (const Stretch& stretch : stretches) y = draw_row(canvas, stretch, x, y);
  canvas.line({{now, top}, {now, y}}, "stroke thick");
  canvas.line({{0, y}, {canvas.width(), y}}, "grid");
  const std::string decision =
      fmt::format("Now is {}. {}", to_text(timeline.now), timeline.decision);
  canvas.lines({0, y + line_height}, lines_within(decision, canvas.width()), "");
}

}  // namespace retsim::reports
