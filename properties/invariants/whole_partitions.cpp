#include <fmt/core.h>

#include <set>

#include "properties/invariants/judge/periods.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind cutoff_splits{"the cutoff splits a partition"};
constexpr ViolationKind partition_lost_rows{"a partition lost some of its rows"};

void cutoff_falls_between_partitions(const RetentionRun& run, Judge& judge) {
  if (!run.deleted) return;
  judge.tested();
  // Rows with one label always go together.
  if (run.request.column.kind == ColumnKind::label || !run.deleted->youngest_deleted) return;
  const Zone zone = column_zone(run.request);
  const Instant kept = run.deleted->oldest_kept;
  const Period partition = period_holding(zone.wall(kept), partition_unit(run.request));
  if (zone.wall(*run.deleted->youngest_deleted) < partition.begin) return;
  judge.violated(cutoff_splits, kept, [&] {
    return fmt::format("The cutoff deletes only a part of partition {}.",
                       in_quotes(partition_name(kept, run.request)));
  });
}

// The loss of a NULL row is the concern of never-delete-early.
void rows_of_a_partition_go_together(const RetentionOutcome& run, Judge& judge) {
  if (!run.met_rows()) return;
  judge.tested();
  const std::vector<const sim::Row*>& rows = run.entry.table.rows;
  std::set<std::string_view> dropped;
  for (std::size_t index = 0; index < run.entry.dropped.size(); ++index) {
    if (run.entry.dropped[index] && !rows[index]->is_null) dropped.insert(rows[index]->partition);
  }
  for (std::size_t index = 0; index < run.entry.dropped.size(); ++index) {
    if (run.entry.dropped[index] || rows[index]->is_null) continue;
    if (!dropped.contains(rows[index]->partition)) continue;
    return judge.violated(partition_lost_rows,
                          fmt::format("Partition {} lost some rows and kept others.",
                                      in_quotes(rows[index]->partition)));
  }
}

}  // namespace

Definition define::whole_partitions() {
  return {.name = "whole-partitions",
          .statement = "A run removes every row of a partition, or none.",
          .kinds = {cutoff_splits, partition_lost_rows},
          .checks = {cutoff_falls_between_partitions, rows_of_a_partition_go_together}};
}

}  // namespace retsim
