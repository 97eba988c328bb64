#include <algorithm>

#include "properties/generators/retention_case.hpp"
#include "properties/invariants/judge/labels.hpp"
#include "properties/invariants/judge/promise.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

std::vector<Instant> rows_near_promise(const RetentionRequest& run) {
  const Instant promise = oldest_protected(run);
  const Duration partition = average_length(run.partition_width());
  const Duration period = average_length(run.policy.granularity);
  return {promise - 3 * std::max(period, partition),
          promise - period - partition,
          promise - partition - 1us,
          promise - 1us,
          promise,
          promise + partition,
          run.now,
          run.now + partition};
}

}  // namespace

std::vector<std::string> sample_labels(const RetentionRequest& run) {
  if (run.column.kind != ColumnKind::label || !run.column.pattern.flaw().empty()) return {};
  std::vector<std::string> labels;
  for (const Instant row : has_ordered_column(run) ? rows_near_promise(run) : recent_rows(run)) {
    if (row < start_of_year_1 + 24h || row > end_of_year_9999 - 24h) continue;
    std::string label = label_of(row, run);
    if (std::ranges::find(labels, label) == labels.end()) labels.push_back(std::move(label));
  }
  return labels;
}

std::vector<std::string> malformed_labels(const RetentionRequest& run, int year) {
  if (run.column.kind != ColumnKind::label || !has_ordered_column(run)) return {};
  const auto spoil = [&](int month, int day, int hour, std::string_view from, std::string_view to) {
    const WallClock reading = reading_of({.year = year, .month = month, .day = day, .hour = hour});
    std::string label = run.column.pattern.format(reading, {}, {});
    const std::size_t at = label.find(from);
    return at == std::string::npos ? "" : label.replace(at, from.size(), to);
  };
  const std::string digits = std::to_string(year);
  std::vector<std::string> labels{"",
                                  "0",
                                  "-",
                                  spoil(12, 1, 0, "12", "24"),
                                  spoil(2, 28, 0, "28", "30"),
                                  spoil(1, 1, 23, "23", "25"),
                                  spoil(1, 1, 0, digits, digits + '?'),
                                  spoil(1, 1, 0, digits, digits) + "_tmp"};
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
}

}  // namespace retsim
