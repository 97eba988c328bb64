#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

using Step = RaceLanes::Step;

constexpr std::size_t most_steps = 40;
constexpr double lane_gap = 28;
constexpr double narrow_lane_gap = 16;
constexpr double number_width = 22;

// The steps that lead up to the violation, or the last steps if there is none.
std::span<const Step> steps_to_draw(const std::vector<Step>& steps) {
  const auto losing = std::ranges::find_if(steps, &Step::losing);
  const auto through = static_cast<std::size_t>(losing - steps.begin()) + 1;
  const std::size_t end = std::min(steps.size(), std::max(through, most_steps));
  const std::size_t count = std::min(end, most_steps);
  return std::span{steps}.subspan(end - count, count);
}

class Lanes {
 public:
  Lanes(Canvas& canvas, std::span<const Step> steps) : canvas_(&canvas) {
    for (const Step& step : steps) {
      if (std::ranges::count(actors_, step.actor) == 0) actors_.push_back(step.actor);
    }
    gap_ = std::min(canvas.is_narrow() ? narrow_lane_gap : lane_gap,
                    canvas.width() / 4 / static_cast<double>(actors_.size()));
  }

  // Each name stands at the head of its lane, a line below the one before.
  void draw_heads() {
    y_ = canvas_->height();
    for (const std::string& actor : actors_) {
      const double x = x_of(actor);
      canvas_->text({x - 4, y_ + line_height / 2}, fitted(actor, canvas_->width() - x), "bold");
      y_ += line_height;
      tops_.push_back(y_);
    }
    y_ += 6;
  }

  void draw_note(std::string_view note) {
    y_ += 4;
    const std::vector<std::string> lines = lines_within(note, words_width());
    canvas_->lines({words_left(), y_ + line_height / 2}, lines, "faint");
    y_ += line_height * static_cast<double>(lines.size()) + 2;
  }

  void draw_step(const Step& step, std::size_t number) {
    const char* colour = step.losing ? "bad" : step.fault ? "doubtful" : "";
    const std::vector<std::string> lines =
        lines_within(fmt::format("{}: {}{}", step.actor, step.fault ? "[fault] " : "", step.action),
                     words_width());
    const double height = line_height * static_cast<double>(lines.size() + (step.losing ? 1 : 0));
    if (step.losing) canvas_->rect({0, y_, canvas_->width(), height + 6}, "tinted thick bad");

    const Point at{x_of(step.actor), y_ + 3 + line_height / 2};
    canvas_->text({number_width - 4, at.y}, std::to_string(number), "end faint");
    canvas_->line({at, {words_left() - 5, at.y}}, "grid dotted");
    const double below = canvas_->lines({words_left(), at.y}, lines, colour);
    if (step.losing) canvas_->text({words_left(), below}, "The invariant breaks here.", "bad bold");
    marks_.push_back({at, &step});
    y_ += height + 6;
  }

  void draw_lanes() {
    for (std::size_t lane = 0; lane < actors_.size(); ++lane) {
      const double x = x_of(actors_[lane]);
      canvas_->line({{x, tops_[lane]}, {x, y_}}, "stroke faint");
    }
    std::vector<Point> order;
    order.reserve(marks_.size());
    for (const Mark& mark : marks_) order.push_back(mark.at);
    canvas_->line(order, "stroke thick accent");
    for (const Mark& mark : marks_) draw_mark(mark);
  }

 private:
  struct Mark {
    Point at;
    const Step* step;
  };

  void draw_mark(const Mark& mark) {
    const auto [x, y] = mark.at;
    if (mark.step->losing) {
      canvas_->dot(mark.at, 8, "solid bad");
      canvas_->text(mark.at, "×", "middle bold reversed");
    } else if (mark.step->fault) {
      canvas_->polygon({{x, y - 7}, {x + 7, y}, {x, y + 7}, {x - 7, y}}, "solid doubtful");
    } else {
      canvas_->dot(mark.at, 4.5, "solid accent");
    }
  }

  [[nodiscard]] double x_of(const std::string& actor) const {
    const auto lane = std::ranges::find(actors_, actor) - actors_.begin();
    return number_width + 10 + gap_ * static_cast<double>(lane);
  }
  [[nodiscard]] double words_left() const { return x_of(actors_.back()) + 18; }
  [[nodiscard]] double words_width() const { return canvas_->width() - words_left(); }

  Canvas* canvas_;
  std::vector<std::string> actors_;
  std::vector<double> tops_;
  std::vector<Mark> marks_;
  double gap_ = 0;
  double y_ = 0;
};

}  // namespace

void draw(Canvas& canvas, const RaceLanes& lanes) {
  if (lanes.steps.empty()) return;
  const std::span<const Step> steps = steps_to_draw(lanes.steps);
  const Zone zone = Zone::find(lanes.zone).value_or(Zone{});
  auto number = static_cast<std::size_t>(steps.data() - lanes.steps.data());

  Lanes drawing{canvas, steps};
  drawing.draw_heads();
  if (number > 0) drawing.draw_note("⋮ " + count_of(number, "earlier step"));
  std::optional<Instant> previous;
  for (const Step& step : steps) {
    if (previous != step.at) drawing.draw_note(local_and_utc(step.at, zone));
    previous = step.at;
    drawing.draw_step(step, ++number);
  }
  if (number < lanes.steps.size()) {
    drawing.draw_note("⋮ " + count_of(lanes.steps.size() - number, "later step"));
  }
  drawing.draw_lanes();
}

}  // namespace retsim::reports
