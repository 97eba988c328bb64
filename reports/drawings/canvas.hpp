#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/drawings/drawings.hpp"

namespace retsim::reports {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// Text is not measured: it is laid out as if every letter were this wide, which few exceed.
inline constexpr double letter_width = 6.6;
inline constexpr double line_height = 16;

// One line that fits `width`, cut short if need be.
std::string fitted(std::string_view text, double width);
// Lines that fit `width`. A word that is too long is cut short, and so is a very long text.
std::vector<std::string> lines_within(std::string_view text, double width);

// A `style` is a list of classes from reports/drawings/drawing.css.
class Canvas {
 public:
  explicit Canvas(std::string description, double width = drawing_width)
      : width_(width), description_(std::move(description)) {}

  void rect(Box box, std::string_view style);
  void line(const std::vector<Point>& points, std::string_view style);
  void polygon(const std::vector<Point>& points, std::string_view style);
  void dot(Point centre, double radius, std::string_view style);
  // `at.y` is the height of the middle of the letters.
  void text(Point at, std::string_view text, std::string_view style);
  // Returns the y at which a further line would go.
  double lines(Point first, const std::vector<std::string>& lines, std::string_view style);

  // A caption below everything drawn so far.
  void note(std::string_view text);

  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] bool is_narrow() const { return width_ < drawing_width; }
  // Just below everything drawn so far.
  [[nodiscard]] double height() const;
  // An <svg> element, which needs its page's styles.
  [[nodiscard]] std::string element() const;
  // A file that carries its own styles.
  [[nodiscard]] std::string file() const;

 private:
  void shape(std::string_view tag, const std::vector<Point>& points, std::string_view style);
  [[nodiscard]] std::string svg(std::string_view attributes, std::string_view prelude) const;

  double width_;
  double lowest_ = 0;
  std::string description_;
  std::string shapes_;
};

// Each draws below whatever the canvas already holds.

// Time runs down, past the partitions, with the local and the UTC axis side by side.
void draw(Canvas& canvas, const RetentionTimeline& timeline);
// Time runs down, past the cutoffs, with a lane for snapshots and one for files.
void draw(Canvas& canvas, const VacuumTimeline& timeline);
// A lane for each actor, and a row for each step.
void draw(Canvas& canvas, const RaceLanes& lanes);
// Time runs across, with a row for each attempt, wait, timeout and open breaker.
void draw(Canvas& canvas, const AnalyzerTimeline& timeline);
// Years run across, with a row for each zone or, if there are many, each region.
void draw(Canvas& canvas, const FailingZones& zones);
// Needs a wide canvas that is still empty.
void draw(Canvas& canvas, const ScalingPlot& plot);

}  // namespace retsim::reports
