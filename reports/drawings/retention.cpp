#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "model/time/time_text.hpp"
#include "reports/drawings/canvas.hpp"

namespace retsim::reports {
namespace {

using Fate = RetentionTimeline::Fate;
using Partition = RetentionTimeline::Partition;

constexpr double bar_height = 38;

struct Columns {
  double local_right;
  double utc_right;
  double bars_left;
  double bars_width;
  double marks_left;
};

Columns columns_of(const Canvas& canvas) {
  return canvas.is_narrow() ? Columns{62, 132, 140, 104, 256} : Columns{104, 216, 226, 150, 388};
}

struct Look {
  const char* word;
  const char* bar;
  const char* name;
  const char* fate;
};
constexpr std::array<Look, 4> looks{{
    {"kept", "tinted good", "", "good"},
    {"dropped", "stroke dashed faint", "faint", "faint"},
    {"dropped early", "solid bad", "reversed", "reversed bold"},
    {"kept too long", "tinted thick dotted doubtful", "", "doubtful bold"},
}};

struct Mark {
  std::string word;
  const char* colour;
  const char* line;
};

// An instant that is labelled on both axes.
struct Tick {
  std::vector<Mark> marks;
  WallClock local;
  std::size_t lines = 1;  // Of its marks or its readings, whichever take more.
  double y = 0;
};
using Ticks = std::map<Instant, Tick>;

bool has_seconds(WallClock reading) {
  return std::chrono::floor<std::chrono::minutes>(reading) != reading;
}

std::string shift_text(std::chrono::seconds shift) {
  if (shift % std::chrono::minutes{1} != std::chrono::seconds{}) return offset_text(shift);
  return (shift.count() > 0 ? "+" : "") + to_text(shift);
}

std::chrono::seconds offset_at(const RetentionTimeline& timeline, Instant at) {
  std::chrono::seconds offset = timeline.first_offset;
  for (const OffsetChange& change : timeline.changes) {
    if (change.at <= at) offset = change.after;
  }
  return offset;
}

// If there are many, only the two on each side of the promise, the cutoff, now, and each place
// where neighbours have different fates.
std::vector<Partition> partitions_to_draw(const RetentionTimeline& timeline) {
  constexpr std::size_t few = 8;
  constexpr std::size_t most = 24;
  const std::vector<Partition>& all = timeline.partitions;
  if (all.size() <= few) return all;
  std::set<std::size_t> chosen;
  const auto choose_around = [&](std::size_t edge) {
    for (std::size_t index = edge - std::min<std::size_t>(edge, 2);
         index < std::min(edge + 2, all.size()) && chosen.size() < most; ++index) {
      chosen.insert(index);
    }
  };
  for (const Instant at :
       {timeline.promise, timeline.cutoff.value_or(timeline.promise), timeline.now}) {
    const auto next = std::ranges::find_if(all, [&](const Partition& one) { return one.end > at; });
    choose_around(static_cast<std::size_t>(next - all.begin()));
  }
  for (std::size_t index = 1; index < all.size(); ++index) {
    if (all[index].fate != all[index - 1].fate) choose_around(index);
  }
  std::vector<Partition> partitions;
  partitions.reserve(chosen.size());
  for (const std::size_t index : chosen) partitions.push_back(all[index]);
  return partitions;
}

bool any_holds(const std::vector<Partition>& partitions, Instant from, Instant to) {
  return std::ranges::any_of(
      partitions, [&](const Partition& one) { return one.begin <= from && to <= one.end; });
}

Ticks ticks_of(const RetentionTimeline& timeline, const std::vector<Partition>& partitions,
               bool is_narrow) {
  constexpr std::size_t few_changes = 4;
  Ticks ticks;
  for (const Partition& partition : partitions) {
    ticks.try_emplace(partition.begin);
    ticks.try_emplace(partition.end);
  }
  ticks[timeline.promise].marks.push_back({"promise", "accent bold", "stroke thick accent"});
  if (timeline.cutoff) {
    ticks[*timeline.cutoff].marks.push_back({"cutoff", "bad bold", "stroke thick dashed bad"});
  }
  ticks[timeline.now].marks.push_back({"now", "bold", "stroke thick"});

  const Instant first = ticks.begin()->first;
  const Instant last = ticks.rbegin()->first;
  std::vector<OffsetChange> changes = timeline.changes;
  std::erase_if(changes, [&](const OffsetChange& one) { return one.at < first || one.at > last; });
  if (changes.size() > few_changes) changes.erase(changes.begin() + 2, changes.end() - 2);
  for (const OffsetChange& change : changes) {
    std::vector<Mark>& marks = ticks[change.at].marks;
    marks.push_back({"clocks", "other bold", "stroke thick dotted other"});
    marks.push_back({shift_text(change.after - change.before), "other bold", nullptr});
  }
  for (auto& [at, tick] : ticks) {
    tick.local = utc_reading(at + offset_at(timeline, at));
    const bool tall = is_narrow || has_seconds(tick.local) || has_seconds(utc_reading(at));
    tick.lines = std::max<std::size_t>(tick.marks.size(), tall ? 2 : 1);
  }
  return ticks;
}

// Ticks are in order but not to scale, so that an error of a second shows as plainly as a year.
void place(Ticks& ticks, const std::vector<Partition>& partitions, double top) {
  const auto half_height = [](const Tick& tick) {
    return line_height / 2 * static_cast<double>(tick.lines);
  };
  ticks.begin()->second.y = top + half_height(ticks.begin()->second);
  for (auto above = ticks.begin(), below = std::next(above); below != ticks.end();
       above = below++) {
    // Each partition that begins here has its words below the last one's, and so has a gap.
    const auto captions =
        std::max<std::ptrdiff_t>(std::ranges::count(partitions, above->first, &Partition::begin),
                                 any_holds(partitions, above->first, below->first) ? 0 : 1);
    const double room = half_height(above->second) + half_height(below->second) + 2;
    below->second.y = above->second.y + std::max(room, bar_height * static_cast<double>(captions));
  }
}

// A date that repeats the one above is left out. If need be, date and time take a line each.
void draw_reading(Canvas& canvas, Point at, WallClock reading, std::string& date_above,
                  const char* style) {
  const std::string text = to_text(reading);
  const std::string date = text.substr(0, text.find(' '));
  const std::string time = fitted(text.substr(text.find(' ') + 1), columns_of(canvas).local_right);
  if (std::exchange(date_above, date) == date) {
    canvas.text(at, time, style);
  } else if (has_seconds(reading) || canvas.is_narrow()) {
    canvas.lines({at.x, at.y - line_height / 2}, {date, time}, style);
  } else {
    canvas.text(at, text, style);
  }
}

void draw_axes(Canvas& canvas, const Ticks& ticks) {
  const Columns columns = columns_of(canvas);
  std::string local_date;
  std::string utc_date;
  for (const auto& [at, tick] : ticks) {
    const char* style = tick.marks.empty() ? "end faint" : "end";
    draw_reading(canvas, {columns.local_right, tick.y}, tick.local, local_date, style);
    draw_reading(canvas, {columns.utc_right, tick.y}, utc_reading(at), utc_date, style);
    canvas.line({{columns.utc_right + 3, tick.y}, {columns.bars_left, tick.y}}, "stroke faint");
  }
}

void draw_marks(Canvas& canvas, const Tick& tick) {
  const Columns columns = columns_of(canvas);
  double y = tick.y - line_height / 2 * (static_cast<double>(tick.marks.size()) - 1);
  for (const Mark& mark : tick.marks) {
    if (mark.line != nullptr) {
      canvas.line({{columns.utc_right + 3, tick.y},
                   {columns.marks_left - 9, tick.y},
                   {columns.marks_left - 2, y}},
                  mark.line);
    }
    canvas.text({columns.marks_left, y}, fitted(mark.word, canvas.width() - columns.marks_left),
                mark.colour);
    y += line_height;
  }
}

void draw_gaps(Canvas& canvas, const std::vector<Partition>& partitions, const Ticks& ticks) {
  const Columns columns = columns_of(canvas);
  for (auto above = ticks.begin(), below = std::next(above); below != ticks.end();
       above = below++) {
    if (any_holds(partitions, above->first, below->first)) continue;
    canvas.text(
        {columns.bars_left + columns.bars_width / 2, (above->second.y + below->second.y) / 2},
        fitted("⋮ " + to_text(below->first - above->first), columns.bars_width), "middle faint");
  }
}

// Of "ts_day=2026-08-02", the value says more than the field.
std::string name_within(std::string_view name, double width) {
  if (fitted(name, width) != name) name.remove_prefix(name.find('=') + 1);
  return fitted(name, width);
}

// Partitions overlap where clocks go back, or their width changed. The later one is then indented.
void draw_partitions(Canvas& canvas, const std::vector<Partition>& partitions, const Ticks& ticks) {
  const Columns columns = columns_of(canvas);
  constexpr double overlap_indent = 10;
  Instant covered_until = Instant::min();
  std::map<Instant, double> begun;
  for (const Partition& partition : partitions) {
    const double inset = partition.begin < covered_until ? overlap_indent : 0;
    covered_until = std::max(covered_until, partition.end);
    const double top = ticks.at(partition.begin).y + 2 + bar_height * begun[partition.begin]++;
    const Box bar{columns.bars_left + inset, top, columns.bars_width - inset,
                  ticks.at(partition.end).y - 2 - top};
    const Look& look = looks.at(static_cast<std::size_t>(partition.fate));
    if (inset > 0) canvas.rect(bar, "paper");
    canvas.rect(bar, look.bar);
    const double level = top - 2 + bar_height / 2;
    canvas.text({bar.x + 7, level - 7}, name_within(partition.name, bar.width - 10), look.name);
    canvas.text({bar.x + 7, level + 7}, look.word, look.fate);
  }
}

}  // namespace

void draw(Canvas& canvas, const RetentionTimeline& timeline) {
  const Columns columns = columns_of(canvas);
  const double top = canvas.height() + line_height / 2;
  canvas.text({columns.local_right, top}, "local", "end bold");
  canvas.text({columns.utc_right, top}, "UTC", "end bold");
  canvas.text({columns.bars_left, top}, "partitions", "bold");

  const std::vector<Partition> partitions = partitions_to_draw(timeline);
  Ticks ticks = ticks_of(timeline, partitions, canvas.is_narrow());
  place(ticks, partitions, top + line_height);

  const double promised = ticks.at(timeline.promise).y;
  canvas.rect({columns.bars_left - 6, promised, columns.bars_width + 12,
               ticks.rbegin()->second.y - promised + 2},
              "wash accent");
  draw_axes(canvas, ticks);
  draw_gaps(canvas, partitions, ticks);
  draw_partitions(canvas, partitions, ticks);
  for (const auto& entry : ticks) draw_marks(canvas, entry.second);

  canvas.note(
      fmt::format("Every row below the promise must be kept. Local time is {}. Not to scale.",
                  timeline.zone == "Z" ? "UTC" : timeline.zone));
}

}  // namespace retsim::reports
