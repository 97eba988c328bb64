#include "properties/invariants/judge/promise.hpp"

#include <algorithm>

#include "properties/invariants/judge/labels.hpp"
#include "properties/invariants/judge/periods.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::floor;
using std::chrono::local_days;

// Under a sliding window, a repeated hour or a short month leaves two fair readings of "N periods
// later". Neither is a violation: deleting is judged by the earlier, and keeping by the later.
enum class Deadline : std::uint8_t { earlier, later };

// Dates from `first` to just before `end` that the clock jumped over.
std::int64_t dates_never_shown(local_days first, local_days end, const Zone& zone) {
  std::int64_t count = 0;
  const auto changes = zone.changes();
  for (auto change = std::ranges::upper_bound(changes, as_if_utc(first) - beyond_any_offset, {},
                                              &OffsetChange::at);
       change != changes.end() && change->at < as_if_utc(end) + beyond_any_offset; ++change) {
    const local_days left = floor<days>(utc_reading(change->at - tick + change->before));
    const local_days entered = floor<days>(utc_reading(change->at + change->after));
    count += std::max(0L, (std::min(entered, end) - std::max(left + days{1}, first)).count());
  }
  return count;
}

// Whether `count` calendar periods fit between two readings.
bool periods_fit(WallClock from, WallClock to, std::int64_t count, const RetentionPolicy& policy,
                 Deadline deadline) {
  if (policy.granularity == Unit::day) {
    const std::int64_t spare = floor<days>(to - from).count() - count;
    return spare >= 0 &&
           spare >= dates_never_shown(floor<days>(from), floor<days>(to), policy.zone_or_utc());
  }
  const std::int64_t first = month_number(from);
  const std::int64_t last = first + count * (policy.granularity == Unit::year ? 12 : 1);
  if (last != month_number(to)) return last < month_number(to);
  // Where one of the two months lacks the day, counting forwards lets the row go sooner.
  return deadline == Deadline::earlier ? in_month(last, from) <= to : from <= in_month(first, to);
}

bool has_waited(Instant row, std::int64_t count, const RetentionRequest& run, Deadline deadline) {
  const Zone zone = run.policy.zone_or_utc();
  // Under a label that is finer than the policy's unit, the window slides with the label.
  const Unit unit = run.column.kind == ColumnKind::label
                        ? std::min(partition_unit(run), run.policy.granularity)
                        : run.policy.granularity;
  if (run.policy.granularity == Unit::hour) {
    const WallClock reading = zone.wall(run.now);
    return row + count * 1h + (reading - period_holding(reading, unit).begin) < run.now;
  }
  if (unit < run.policy.granularity && deadline == Deadline::earlier) {
    return periods_fit(period_holding(zone.wall(row), unit).end,
                       highest_reading_until(run.now, zone), count, run.policy, deadline);
  }
  return periods_fit(period_holding(highest_reading_until(row, zone), unit).end,
                     lowest_reading_from(run.now, zone), count, run.policy, deadline);
}

}  // namespace

bool may_go(Instant row, const RetentionRequest& run) {
  // There are no rows before year 1, where the longest promise begins.
  return row < start_of_year_1 || has_waited(row, run.policy.count, run, Deadline::earlier);
}

bool overdue(Instant last_row, const RetentionRequest& run) {
  // No row is dated after year 9999, and no cutoff sorts after that year's last label.
  if (last_row > end_of_year_9999 - beyond_any_offset) {
    const Duration margin = run.column.kind == ColumnKind::label ? tick : Duration{};
    if (column_zone(run).wall(last_row) + margin >= greatest_reading) return false;
  }
  return has_waited(last_row, run.policy.count + 1, run, Deadline::later);
}

Instant oldest_protected(const RetentionRequest& run) {
  return first_where(start_of_year_1, std::max(run.now, start_of_year_1),
                     [&](Instant row) { return !may_go(row, run); });
}

Instant release_of(Instant row, const RetentionRequest& run) {
  RetentionRequest later{.policy = run.policy, .column = run.column};
  return first_where(row, end_of_year_9999, [&](Instant now) {
    later.now = now;
    return may_go(row, later);
  });
}

Instant first_row_of_partition(Instant row, const RetentionRequest& run) {
  const Zone zone = column_zone(run);
  return first_showing_at_least(period_holding(zone.wall(row), partition_unit(run)).begin, zone);
}

Instant last_row_of_partition(Instant row, const RetentionRequest& run) {
  const Zone zone = column_zone(run);
  return last_showing_less(period_holding(zone.wall(row), partition_unit(run)).end, zone);
}

CutoffEdge edge_of(const ColumnValue& cutoff, const RetentionRequest& run) {
  const Zone zone = column_zone(run);
  const auto* timestamp = std::get_if<Instant>(&cutoff);
  const WallClock least_kept = timestamp != nullptr
                                   ? std::min(utc_reading(*timestamp), greatest_reading)
                                   : position_of(std::get<std::string>(cutoff), run).reading;
  if (least_kept <= least_reading) {
    return {.oldest_kept = std::max(start_of_year_1, first_showing_at_least(least_reading, zone))};
  }
  return {last_showing_less(least_kept, zone), first_showing_at_least(least_kept, zone)};
}

std::vector<Instant> recent_rows(const RetentionRequest& run) {
  std::vector<Instant> rows;
  for (const Duration age : {0h, 1h, 2h, 6h, 11h, 24h, 48h, 9 * 24h, 31 * 24h, 92 * 24h}) {
    rows.push_back(run.now - age);
  }
  return rows;
}

std::optional<Instant> youngest_row(std::string_view label, const RetentionRequest& run) {
  if (has_ordered_column(run)) {
    const auto [reading, is_label] = position_of(label, run);
    if (!is_label) return {};
    return last_showing_less(period_holding(reading, partition_unit(run)).end, column_zone(run));
  }
  if (!run.column.pattern.flaw().empty()) return {};
  for (const Instant row : recent_rows(run)) {
    if (label_of(row, run) == label) return row;
  }
  return {};
}

Zone column_zone(const RetentionRequest& run) {
  return run.column.kind == ColumnKind::instant ? Zone{} : run.policy.zone_or_utc();
}

}  // namespace retsim
