#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

using Item = VacuumTimeline::Item;
using ItemFate = VacuumTimeline::Fate;

constexpr std::size_t most_items_in_a_lane = 10;
constexpr double ages_right = 64;
constexpr double items_left = 116;

// Snapshots are circles, and files squares.
struct Lane {
  const char* noun;
  const char* removed;
  double x;
};
constexpr Lane snapshot_lane{"snapshot", "expired", 78};
constexpr Lane file_lane{"file", "deleted", 100};

// An item, or else a rule across the drawing.
struct TimeRow {
  std::optional<Instant> at;
  const Item* item = nullptr;
  const Lane* lane = nullptr;  // Of the item, or of the cutoff. Null for now.
  const char* rule = "";

  // What is exactly at a cutoff stays, so it goes below the rule. What has no time goes last.
  [[nodiscard]] auto order() const {
    const int place = lane == nullptr ? 2 : item != nullptr ? 1 : 0;
    return std::tuple{!at, at, place};
  }
};

// If there are many: the wrong ones, those with a ref, and then those nearest to the cutoff.
std::vector<const Item*> items_to_draw(const std::vector<Item>& items, Instant cutoff) {
  std::vector<const Item*> chosen;
  chosen.reserve(items.size());
  for (const Item& item : items) chosen.push_back(&item);
  if (items.size() <= most_items_in_a_lane) return chosen;
  cutoff = std::max(cutoff, start_of_year_1);
  std::ranges::stable_sort(chosen, {}, [&](const Item* item) {
    return std::tuple{!item->is_wrong, item->refs.empty(),
                      std::chrono::abs(item->at.value_or(cutoff) - cutoff)};
  });
  chosen.resize(most_items_in_a_lane);
  return chosen;
}

// "Not drawn: 12 snapshots, of which 9 go."
std::string left_out_text(const Lane& lane, const std::vector<Item>& items,
                          const std::vector<const Item*>& drawn) {
  const auto goes = [](const Item& item) { return item.fate != ItemFate::kept; };
  const auto going = std::ranges::count_if(items, goes) -
                     std::ranges::count_if(drawn, [&](const Item* item) { return goes(*item); });
  return fmt::format("Not drawn: {}, with {} removed.",
                     count_of(items.size() - drawn.size(), lane.noun),
                     with_commas(static_cast<std::uint64_t>(going)));
}

// In its two largest units, or only one if they do not fit.
std::string age_text(Instant at, Instant now) {
  if (at <= start_of_year_1) return "∞";
  if (at == now) return "0";
  const std::string whole = (at > now ? "-" : "") + to_text(std::chrono::abs(now - at));
  const std::vector<std::string_view> words = split(whole, ' ');
  std::string largest = fmt::format("{} {}", words.at(0), words.at(1));
  if (words.size() == 2) return largest;
  const std::string both = fmt::format("{} {} {}", largest, words[2], words[3]);
  return fitted(both, ages_right) == both ? both : largest + '+';
}

// The end of a path says more than its start.
std::string path_within(std::string_view path, double width) {
  std::string shown{path};
  while (fitted(shown, width) != printable(shown) && path.find('/') != std::string_view::npos) {
    path.remove_prefix(path.find('/') + 1);
    shown = fmt::format("…/{}", path);
  }
  return fitted(shown, width);
}

std::string fate_text(const Item& item, const Lane& lane) {
  const char* fate = item.fate == ItemFate::kept    ? "kept"
                     : item.fate == ItemFate::moved ? "moved to the backup"
                                                    : lane.removed;
  return fmt::format("{}{}", item.is_wrong ? "wrongly " : "", fate);
}

const char* colour_of(const Item& item) {
  if (item.is_wrong) return item.fate == ItemFate::kept ? "doubtful" : "bad";
  return item.fate == ItemFate::kept ? "good" : item.fate == ItemFate::moved ? "other" : "faint";
}

// Solid if it stays, and hollow if it goes.
void draw_item_mark(Canvas& canvas, Point at, const Item& item, const Lane& lane) {
  const char* manner = item.fate == ItemFate::kept ? "solid" : "stroke thick";
  for (const std::string& style :
       {std::string{"paper"}, fmt::format("{} {}", manner, colour_of(item))}) {
    if (&lane == &snapshot_lane) {
      canvas.dot(at, 6, style);
    } else {
      canvas.rect({at.x - 5.5, at.y - 5.5, 11, 11}, style);
    }
  }
}

// Each returns the y of the next row.
double draw_item(Canvas& canvas, double y, const Item& item, const Lane& lane) {
  const double room = canvas.width() - items_left - 4;
  const double top = y - line_height / 2 - 3;
  canvas.line({{lane.x + 8, y}, {items_left - 4, y}}, "grid dotted");
  y = canvas.lines({items_left, y}, {path_within(item.name, room)}, "bold");
  if (!item.refs.empty())
    y = canvas.lines({items_left, y}, lines_within(item.refs, room), "accent");
  const std::string fate = fate_text(item, lane) + (item.note.empty() ? "" : ": " + item.note);
  y = canvas.lines({items_left, y}, lines_within(fate, room), colour_of(item));
  if (item.is_wrong) {
    canvas.rect({0, top, canvas.width(), y - line_height / 2 + 3 - top},
                fmt::format("tinted {}", colour_of(item)));
  }
  return y + 8;
}

double draw_rule(Canvas& canvas, double y, const TimeRow& row) {
  const Instant at = row.at.value_or(Instant{});
  const bool is_cutoff = row.lane != nullptr;
  const double left = (is_cutoff ? row.lane->x : snapshot_lane.x) - 10;
  canvas.line({{left, y}, {canvas.width(), y}},
              is_cutoff ? "stroke thick dashed other" : "stroke thick");
  const std::string time = at <= start_of_year_1 ? "before year 1" : to_text(utc_reading(at));
  const std::vector<std::string> label =
      lines_within(fmt::format("{}: {}", row.rule, time), canvas.width() - items_left);
  return canvas.lines({items_left, y + 11}, label, is_cutoff ? "other" : "") + 8;
}

std::vector<TimeRow> rule_rows(const VacuumTimeline& timeline) {
  std::vector<TimeRow> rows{{timeline.expiry_cutoff, nullptr, &snapshot_lane, "expiry cutoff"},
                            {timeline.staged_cutoff, nullptr, &snapshot_lane, "staged cutoff"},
                            {timeline.orphan_cutoff, nullptr, &file_lane, "orphan cutoff"},
                            {timeline.now, nullptr, nullptr, "now"}};
  std::erase_if(rows, [](const TimeRow& row) { return !row.at; });
  return rows;
}

// The lanes end at the last row that has a time.
void draw_rows(Canvas& canvas, const std::vector<TimeRow>& rows, Instant now) {
  const double top = canvas.height() + line_height / 2;
  canvas.text({ages_right, top}, "age", "end bold");
  canvas.text({snapshot_lane.x - 4, top}, "snapshots", "bold");
  canvas.text({file_lane.x - 4, top + line_height}, "files", "bold");
  std::vector<double> levels;
  double y = top + 2 * line_height + 8;
  double lanes_end = y;
  bool has_left_the_lanes = false;
  for (const TimeRow& row : rows) {
    if (!row.at && !std::exchange(has_left_the_lanes, true)) {
      canvas.text({0, y + 6}, "Not placed in time:", "faint");
      y += line_height + 12;
    }
    levels.push_back(y);
    if (row.at) {
      lanes_end = y;
      canvas.text({ages_right, y}, age_text(*row.at, now), "end faint");
    }
    y = row.item != nullptr ? draw_item(canvas, y, *row.item, *row.lane)
                            : draw_rule(canvas, y, row);
  }
  canvas.line({{snapshot_lane.x, top + 10}, {snapshot_lane.x, lanes_end}}, "stroke faint");
  canvas.line({{file_lane.x, top + line_height + 10}, {file_lane.x, lanes_end}}, "stroke faint");
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const TimeRow& row = rows[index];
    if (row.item != nullptr)
      draw_item_mark(canvas, {row.lane->x, levels[index]}, *row.item, *row.lane);
  }
}

}  // namespace

void draw(Canvas& canvas, const VacuumTimeline& timeline) {
  std::vector<TimeRow> rows = rule_rows(timeline);
  std::vector<std::string> notes;
  const auto add = [&](const Lane& lane, const std::vector<Item>& items,
                       std::optional<Instant> cutoff) {
    const std::vector<const Item*> drawn = items_to_draw(items, cutoff.value_or(timeline.now));
    for (const Item* item : drawn) rows.push_back({item->at, item, &lane});
    if (drawn.size() < items.size()) notes.push_back(left_out_text(lane, items, drawn));
  };
  add(snapshot_lane, timeline.snapshots, timeline.expiry_cutoff);
  add(file_lane, timeline.files, timeline.orphan_cutoff);
  std::ranges::stable_sort(rows, {}, &TimeRow::order);
  draw_rows(canvas, rows, timeline.now);

  const bool has_cutoff = timeline.expiry_cutoff || timeline.orphan_cutoff;
  notes.emplace_back(has_cutoff ? "Only what is above its cutoff is old enough to go."
                                : "This run has no cutoff, so nothing may go.");
  notes.emplace_back("Times are UTC, and not to scale.");
  canvas.note(join(notes, " "));
}

}  // namespace retsim::reports
