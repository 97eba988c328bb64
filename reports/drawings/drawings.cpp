#include "reports/drawings/drawings.hpp"

#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

void draw(Canvas& /*canvas*/, std::monostate /*nothing*/) {}

void draw(Canvas& canvas, const Picture& picture) {
  std::visit([&](const auto& content) { draw(canvas, content); }, picture);
}

// For a screen reader.
std::string description_of(const Drawing& drawing) {
  if (const auto* zones = std::get_if<FailingZones>(&drawing)) return zones->description;
  if (const auto* plot = std::get_if<ScalingPlot>(&drawing)) return plot->title;
  if (std::holds_alternative<VacuumTimeline>(drawing)) {
    return "Snapshots and files kept and removed, against the cutoffs";
  }
  const auto& picture = std::get<Picture>(drawing);
  if (std::holds_alternative<RetentionTimeline>(picture)) {
    return "Partitions kept and dropped, against the promise and the cutoff";
  }
  if (std::holds_alternative<RaceLanes>(picture)) return "Each actor's steps, in order";
  return "The table's attempts and waits, up to the analyzer's decision";
}

}  // namespace

Drawing drawing_of(const Picture& picture, const std::optional<VacuumTimeline>& vacuum) {
  if (vacuum) return *vacuum;
  return picture;
}

bool has_narrow_form(const Drawing& drawing) {
  return !std::holds_alternative<ScalingPlot>(drawing);
}

bool is_blank(const Drawing& drawing) {
  if (const auto* vacuum = std::get_if<VacuumTimeline>(&drawing)) {
    return vacuum->snapshots.empty() && vacuum->files.empty();
  }
  if (const auto* zones = std::get_if<FailingZones>(&drawing)) return zones->years_by_zone.empty();
  const auto* picture = std::get_if<Picture>(&drawing);
  if (const auto* lanes = std::get_if<RaceLanes>(picture)) return lanes->steps.empty();
  return std::get_if<std::monostate>(picture) != nullptr;
}

std::string svg_element(const Drawing& drawing, double width) {
  Canvas canvas{description_of(drawing), width};
  std::visit([&](const auto& content) { draw(canvas, content); }, drawing);
  return canvas.element();
}

std::string svg_file(const Drawing& drawing, std::string_view caption, std::string_view footnote) {
  Canvas canvas{caption.empty() ? description_of(drawing) : std::string{caption}};
  if (!caption.empty()) {
    const double below =
        canvas.lines({0, line_height / 2}, lines_within(caption, drawing_width), "bold");
    canvas.line({{0, below}, {drawing_width, below}}, "grid");
  }
  std::visit([&](const auto& content) { draw(canvas, content); }, drawing);
  if (!footnote.empty()) canvas.note(footnote);
  return canvas.file();
}

}  // namespace retsim::reports
