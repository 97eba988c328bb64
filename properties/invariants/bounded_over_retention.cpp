#include <fmt/core.h>

#include <map>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind overdue_partition{"an overdue partition is kept", Harm::other};
constexpr ViolationKind delete_fails{"the delete fails under a valid policy"};
constexpr ViolationKind other_policy_stored{"SET POLICY stores another policy"};
constexpr ViolationKind kept_too_long{"a partition was kept too long", Harm::other};
constexpr ViolationKind retention_cannot_run{"retention cannot run"};

std::string overdue_text(const std::string& partition, Instant row, const RetentionRequest& run) {
  return fmt::format("Partition {} is kept, although it could have gone {} ago.",
                     in_quotes(partition), to_text(run.now - release_of(row, run)));
}

void oldest_kept_partition_is_not_overdue(const RetentionRun& run, Judge& judge) {
  if (!run.is_ordered) return;
  judge.tested();
  // Without a cutoff, rows of 1970 stay. That is harmless under a policy that keeps them anyway.
  const Instant oldest_kept = run.deleted ? run.deleted->oldest_kept : Instant{};
  const Instant row = last_row_of_partition(oldest_kept, run.request);
  if (!overdue(row, run.request)) return;
  if (run.deleted) {
    judge.violated(overdue_partition, row, [&] {
      return overdue_text(partition_name(row, run.request), row, run.request);
    });
  } else if (run.reply.dropped.empty()) {
    judge.violated(delete_fails, oldest_kept, [&] {
      return fmt::format("Nothing is deleted under this valid policy{}.",
                         failure_suffix(run.reply));
    });
  }
}

void kept_label_is_not_overdue(const ListedLabel& label, Judge& judge) {
  const RetentionRun& run = label.run;
  const bool has_failed = !run.reply.delete_before && run.reply.dropped.empty();
  if (label.is_dropped || !label.youngest_row || !run.is_ordered || has_failed) return;
  const Instant row = *label.youngest_row;
  if (!overdue(row, run.request)) return;
  judge.violated(overdue_partition, row,
                 [&] { return overdue_text(label.text, row, run.request); });
}

void stored_policy_is_the_one_set(const PolicyStored& policy, Judge& judge) {
  judge.tested();
  if (read_retention(policy.stored) == policy.meant) return;
  judge.violated(other_policy_stored,
                 "SET POLICY stores a different policy, so the one that was asked for never runs.");
}

void kept_rows_are_not_overdue(const RetentionOutcome& run, Judge& judge) {
  if (!run.met_rows() || run.entry.backup_failed) return;
  judge.tested();
  std::map<Unit, const sim::Row*> oldest_by_width;
  for (std::size_t index = 0; index < run.entry.dropped.size(); ++index) {
    const sim::Row& row = *run.entry.table.rows[index];
    if (run.entry.dropped[index] || !row.happened_at) continue;
    const sim::Row*& oldest = oldest_by_width[row.width];
    if (oldest == nullptr || row.happened_at < oldest->happened_at) oldest = &row;
  }
  RetentionRequest policy = run.policy_when_decided();
  for (const auto& [width, row] : oldest_by_width) {
    policy.column.width = width;
    if (!overdue(last_row_of_partition(row->happened_at.value_or(policy.now), policy), policy)) {
      continue;
    }
    const std::string what = fmt::format(
        "Partition {} stays, though it could have gone a period ago", in_quotes(row->partition));
    if (run.entry.failure.empty()) return judge.violated(kept_too_long, what + '.');
    return judge.violated(retention_cannot_run,
                          what + ", because retention fails: " + printable(run.entry.failure));
  }
}

}  // namespace

Definition define::bounded_over_retention() {
  return {
      .name = "bounded-over-retention",
      .harm = Harm::stall,
      .statement = "A run leaves no well-formed partition that could have gone a period earlier.",
      .kinds = {overdue_partition, delete_fails, other_policy_stored, kept_too_long,
                retention_cannot_run},
      .checks = {oldest_kept_partition_is_not_overdue, kept_label_is_not_overdue,
                 stored_policy_is_the_one_set, kept_rows_are_not_overdue}};
}

}  // namespace retsim
