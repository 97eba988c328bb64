#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "properties/picture.hpp"
#include "reports/report.hpp"

// What can be drawn, and its SVG. Each kind of drawing has a file of its own in this folder.
namespace retsim::reports {

inline constexpr int first_charted_year = 1970;
inline constexpr int last_charted_year = 2100;

// Where and when a finding was seen.
struct FailingZones {
  std::map<std::string, std::vector<int>> years_by_zone;  // In order, and only charted years.
  std::string description;                                // For a screen reader.
  std::string other_years;                                // "It also fails in 3 years ...", or "".
};

using Drawing = std::variant<Picture, VacuumTimeline, FailingZones, ScalingPlot>;

// Whichever of the two a witness or an explanation has.
Drawing drawing_of(const Picture& picture, const std::optional<VacuumTimeline>& vacuum);

// In pixels: to stand beside the text on a wide screen, and to fill a phone's.
inline constexpr double drawing_width = 460;
inline constexpr double narrow_drawing_width = 308;

bool is_blank(const Drawing& drawing);
bool has_narrow_form(const Drawing& drawing);

// An <svg> element, for a page that holds `drawing_css`.
std::string svg_element(const Drawing& drawing, double width = drawing_width);
// A file of its own, with the drawing between a caption and a footnote. Either may be empty.
std::string svg_file(const Drawing& drawing, std::string_view caption = "",
                     std::string_view footnote = "");

extern const char* const drawing_css;  // The build embeds it: see reports/embed_styles.cmake.

// The points that logarithmic axes can show, by size.
std::vector<ScalingPlot::Point> plottable_points(const ScalingPlot::Series& series);
// "1,000,000", or three significant digits.
std::string rounded_text(double value);

}  // namespace retsim::reports
