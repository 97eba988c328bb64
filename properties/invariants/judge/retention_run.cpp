#include "properties/invariants/judge/retention_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "properties/invariants/judge/periods.hpp"

namespace retsim {
namespace {

std::optional<Instant> youngest_of(const std::optional<CutoffEdge>& edge) {
  return edge ? edge->youngest_deleted : std::nullopt;
}

}  // namespace

RetentionRun::RetentionRun(const RetentionRequest& asked, const RetentionReply& answered)
    : request(asked), reply(answered), is_ordered(has_ordered_column(asked)) {
  if (!is_ordered) return;
  if (reply.delete_before) deleted = edge_of(*reply.delete_before, request);
  if (reply.backup_before == reply.delete_before) {
    backed_up = deleted;
  } else if (reply.backup_before) {
    backed_up = edge_of(*reply.backup_before, request);
  }
}

bool RetentionRun::drops(const std::string& label) const {
  if (reply.has_dropped) return std::ranges::find(reply.dropped, label) != reply.dropped.end();
  return reply.delete_before && label < to_text(*reply.delete_before);
}

bool RetentionRun::deletes_more_than(const RetentionRun& other) const {
  return youngest_of(deleted) > youngest_of(other.deleted) ||
         std::ranges::any_of(reply.dropped,
                             [&](const std::string& label) { return !other.drops(label); });
}

bool RetentionRun::selects_like(const RetentionRun& other) const {
  return !deletes_more_than(other) && !other.deletes_more_than(*this) &&
         youngest_of(backed_up) == youngest_of(other.backed_up);
}

RetentionRequest RetentionRun::afterwards() const {
  RetentionRequest left = request;
  std::erase_if(left.labels, [&](const std::string& label) { return drops(label); });
  return left;
}

void judge_retention(const RetentionRun& run, Judge& judge) {
  judge.observe(run);
  if (run.request.column.kind != ColumnKind::label) return;
  for (const std::string& label : run.request.labels) {
    judge.observe(ListedLabel{run, label, youngest_row(label, run.request), run.drops(label)});
  }
}

void report_early_loss(ViolationKind kind, Instant row, const RetentionRequest& run, Judge& judge,
                       const std::optional<std::string>& label) {
  judge.violated(kind, row, [&] { return early_loss_text(row, run, label); });
  if (!judge.describes) return;
  // Before clocks go back, a row that is yet to come can belong to a past partition.
  const Zone zone = column_zone(run);
  judge.lost(kind,
             zone.wall(row) >= zone.wall(run.now) ? lost::current_partition : lost::past_partition,
             release_of(std::min(row, run.now), run) - run.now);
}

std::string partition_name(Instant row, const RetentionRequest& run) {
  if (run.column.kind == ColumnKind::label) return label_of(row, run);
  const Unit unit = partition_unit(run);
  const std::size_t length = unit == Unit::year    ? 4
                             : unit == Unit::month ? 7
                             : unit == Unit::day   ? 10
                                                   : 16;
  return to_text(period_holding(column_zone(run).wall(row), unit).begin).substr(0, length) +
         (run.column.kind == ColumnKind::instant ? " UTC" : "");
}

std::string value_text(const std::optional<ColumnValue>& cutoff) {
  if (!cutoff) return "none";
  return std::holds_alternative<Instant>(*cutoff) ? to_text(*cutoff) : in_quotes(to_text(*cutoff));
}

std::string differing_part(const RetentionRun& run, const RetentionRun& other) {
  if (run.reply.delete_before != other.reply.delete_before) {
    return "cutoff " + value_text(run.reply.delete_before);
  }
  if (run.reply.backup_before != other.reply.backup_before) {
    return "backup cutoff " + value_text(run.reply.backup_before);
  }
  return count_of(run.reply.dropped.size(), "label") + " dropped";
}

std::string early_loss_text(Instant row, const RetentionRequest& run,
                            const std::optional<std::string>& label) {
  const Instant release = release_of(std::min(row, run.now), run);
  const std::string early =
      release >= end_of_year_9999 ? "thousands of years" : to_text(release - run.now);
  if (row >= run.now) {
    if (!label) return fmt::format("Every row is deleted, the newest {} early.", early);
    return fmt::format("Partition {} is deleted {} early, while it is still being written.",
                       in_quotes(*label), early);
  }
  const auto age = std::chrono::floor<std::chrono::seconds>(run.now - row);
  return fmt::format("Partition {} is deleted {} early, with rows {} old.",
                     in_quotes(label.value_or(partition_name(row, run))), early,
                     age == Duration{} ? "under a second" : "only " + to_text(age));
}

std::string failure_suffix(const RetentionReply& reply) {
  return reply.failure.empty() ? "" : ": " + reply.failure;
}

}  // namespace retsim
