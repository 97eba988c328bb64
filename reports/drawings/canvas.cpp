#include "reports/drawings/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reports/backends/text.hpp"

namespace retsim::reports {
namespace {

constexpr double margin = 6;

// To a tenth of a pixel, which keeps files small and the same on every machine.
double rounded(double length) { return std::round(length * 10) / 10; }

std::size_t letters_in(double width) {
  return static_cast<std::size_t>(std::max(1.0, width / letter_width));
}

// Ends in an ellipsis if it had to be cut.
std::string shortened(std::string_view text, std::size_t letters) {
  if (display_width(text) <= letters) return std::string{text};
  return std::string{cut_to_width(text, letters - 1)} + "…";
}

}  // namespace

std::string fitted(std::string_view text, double width) {
  return shortened(printable(text), letters_in(width));
}

std::vector<std::string> lines_within(std::string_view text, double width) {
  constexpr std::size_t most_lines = 8;
  const std::string shown = printable_lines(text);
  const std::vector<std::string_view> all = wrapped(shown, letters_in(width));
  std::vector<std::string> lines{all.begin(), all.end()};
  if (lines.size() > most_lines) {
    lines.resize(most_lines);
    lines.back() += " ...";
  }
  for (std::string& line : lines) line = shortened(line, letters_in(width));
  return lines;
}

void Canvas::rect(Box box, std::string_view style) {
  shapes_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="3" class="{}"/>)",
                         rounded(box.x), rounded(box.y), rounded(std::max(box.width, 0.0)),
                         rounded(std::max(box.height, 0.0)), style);
  lowest_ = std::max(lowest_, box.y + box.height);
}

void Canvas::line(const std::vector<Point>& points, std::string_view style) {
  shape("polyline", points, style);
}

void Canvas::polygon(const std::vector<Point>& points, std::string_view style) {
  shape("polygon", points, style);
}

void Canvas::dot(Point centre, double radius, std::string_view style) {
  shapes_ += fmt::format(R"(<circle cx="{}" cy="{}" r="{}" class="{}"/>)", rounded(centre.x),
                         rounded(centre.y), radius, style);
  lowest_ = std::max(lowest_, centre.y + radius);
}

void Canvas::text(Point at, std::string_view text, std::string_view style) {
  constexpr double middle_to_baseline = 4;
  shapes_ += fmt::format("<text x=\"{}\" y=\"{}\" class=\"{}\">{}</text>\n", rounded(at.x),
                         rounded(at.y + middle_to_baseline), style, xml_text(text));
  lowest_ = std::max(lowest_, at.y + line_height / 2);
}

double Canvas::lines(Point first, const std::vector<std::string>& lines, std::string_view style) {
  for (const std::string& line : lines) {
    text(first, line, style);
    first.y += line_height;
  }
  return first.y;
}

void Canvas::note(std::string_view text) {
  lines({0, height() + line_height / 2 + 2}, lines_within(text, width_), "faint");
}

double Canvas::height() const { return std::ceil(lowest_) + 4; }

std::string Canvas::element() const { return svg("", ""); }

std::string Canvas::file() const {
  const std::string prelude = fmt::format(
      "<style>\n{0}</style>\n<rect x=\"-{1}\" y=\"-{1}\" width=\"100%\" height=\"100%\" "
      "class=\"paper\"/>\n",
      drawing_css, margin);
  return svg(R"( xmlns="http://www.w3.org/2000/svg")", prelude);
}

void Canvas::shape(std::string_view tag, const std::vector<Point>& points, std::string_view style) {
  std::vector<std::string> pairs;
  for (const Point& point : points) {
    pairs.push_back(fmt::format("{},{}", rounded(point.x), rounded(point.y)));
    lowest_ = std::max(lowest_, point.y);
  }
  shapes_ += fmt::format(R"(<{} points="{}" class="{}"/>)", tag, join(pairs, " "), style);
}

std::string Canvas::svg(std::string_view attributes, std::string_view prelude) const {
  return fmt::format(
      "<svg{0} class=\"drawing\" role=\"img\" viewBox=\"-{1} -{1} {2} {3}\" width=\"{2}\" "
      "height=\"{3}\">\n<title>{4}</title>\n{5}{6}</svg>\n",
      attributes, margin, width_ + 2 * margin, height() + 2 * margin, xml_text(description_),
      prelude, shapes_);
}

}  // namespace retsim::reports
