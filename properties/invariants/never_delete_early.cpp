#include <fmt/core.h>

#include <algorithm>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind cutoff_past_promise{"the cutoff is past the promise"};
constexpr ViolationKind label_early{"a label is dropped before its time"};
constexpr ViolationKind unsorted_label_early{
    "a label that does not sort is dropped before its time"};
constexpr ViolationKind malformed_label{"a malformed label is dropped"};
constexpr ViolationKind row_early{"a row was deleted early"};
constexpr ViolationKind malformed_partition{"a malformed label was dropped"};
constexpr ViolationKind null_dropped{"the NULL partition is dropped"};

void youngest_deleted_row_may_go(const RetentionRun& run, Judge& judge) {
  if (!run.is_ordered) return;
  judge.tested();
  const std::optional<Instant> row = run.deleted ? run.deleted->youngest_deleted : std::nullopt;
  if (!row || may_go(*row, run.request)) return;
  report_early_loss(cutoff_past_promise, *row, run.request, judge);
}

void dropped_label_may_go(const ListedLabel& label, Judge& judge) {
  const RetentionRun& run = label.run;
  const std::optional<Instant> row = label.youngest_row;
  judge.tested();
  if (!label.is_dropped) return;
  if (!row && run.is_ordered && run.reply.has_dropped) {
    judge.violated(malformed_label, fmt::format("Partition {} is deleted, although its label is "
                                                "not a valid time, so its rows may be new.",
                                                in_quotes(label.text)));
    judge.lost(malformed_label, lost::malformed_label);
  }
  if (!row || may_go(*row, run.request)) return;
  const bool is_below_cutoff = run.deleted && run.deleted->youngest_deleted >= row;
  const ViolationKind kind = !run.is_ordered   ? unsorted_label_early
                             : is_below_cutoff ? cutoff_past_promise
                                               : label_early;
  report_early_loss(kind, *row, run.request, judge, label.text);
}

void report_null_lost(Judge& judge) {
  judge.violated(null_dropped,
                 "The NULL partition is deleted, although it names no time and may hold new rows.");
  judge.lost(null_dropped, lost::malformed_label);
}

void null_partition_stays(const RetentionRun& run, Judge& judge) {
  if (!run.reply.drops_null) return;
  judge.tested();
  if (*run.reply.drops_null) report_null_lost(judge);
}

// A refusal deletes nothing. It counts only if running would have put a row at risk: one that must
// stay, and whose label sorts no later than the right cutoff's.
bool refusal_protected_a_row(const RetentionOutcome& run) {
  const RetentionRequest policy = run.policy_when_decided();
  if (!run.entry.refused || has_ordered_column(policy)) return false;
  const std::string cutoff = label_of(oldest_protected(policy), policy);
  return std::ranges::any_of(run.entry.table.rows, [&](const sim::Row* row) {
    const std::optional<Instant> at = row->happened_at;
    return !row->is_null && row->partition <= cutoff && !(at && may_go(*at, policy));
  });
}

// A row must have been free to go when the job decided, or else when it committed.
void dropped_rows_may_go(const RetentionOutcome& run, Judge& judge) {
  if (run.met_rows() || refusal_protected_a_row(run)) judge.tested();
  const sim::TableState& table = run.entry.table;
  RetentionRequest decided = run.policy_when_decided();
  RetentionRequest committed = run.policy_at(run.world.now);
  const bool has_changed_zone =
      table.zone != run.info().spec->settings.zone && decided.column.kind != ColumnKind::instant;
  for (std::size_t index = 0; index < run.entry.dropped.size(); ++index) {
    if (!run.entry.dropped[index]) continue;
    const sim::Row& row = *table.rows[index];
    decided.column.width = committed.column.width = row.width;
    if (row.is_null) {
      report_null_lost(judge);
      continue;
    }
    if (!row.happened_at) {
      return judge.violated(
          malformed_partition,
          fmt::format("Partition {} was dropped, though nobody knows how old it is.",
                      in_quotes(row.partition)));
    }
    if (may_go(*row.happened_at, decided) || may_go(*row.happened_at, committed)) continue;
    return judge.violated(
        row_early,
        fmt::format("A row of {} went with partition {}, {} early.", to_text(*row.happened_at),
                    in_quotes(row.partition),
                    to_text(release_of(*row.happened_at, committed) - run.world.now)),
        has_changed_zone ? assumption::one_zone : "");
  }
}

}  // namespace

Definition define::never_delete_early() {
  return {.name = "never-delete-early",
          .harm = Harm::rows_lost,
          .statement = "A row is deleted only after its own period, and N more, have ended.",
          .kinds = {cutoff_past_promise, label_early, unsorted_label_early, malformed_label,
                    row_early, malformed_partition, null_dropped},
          .checks = {youngest_deleted_row_may_go, dropped_label_may_go, null_partition_stays,
                     dropped_rows_may_go}};
}

}  // namespace retsim
