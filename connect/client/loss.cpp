#include "connect/client/loss.hpp"

#include <algorithm>

#include "properties/invariants/judge/promise.hpp"

namespace retsim::client {

Loss measure_row_loss(const RetentionOutcome& run) {
  Loss loss;
  RetentionRequest policy = run.policy_at(run.world.now);
  for (std::size_t index = 0; index < run.entry.dropped.size(); ++index) {
    if (!run.entry.dropped[index]) continue;
    const sim::Row& row = *run.entry.table.rows[index];
    if (row.is_null || !row.happened_at) {
      loss.things.emplace(lost::malformed_label);
      continue;
    }
    const Instant happened_at = *row.happened_at;
    policy.column.width = row.width;
    if (may_go(happened_at, policy)) continue;
    // A row stands for its partition, which is current until its period ends.
    const bool is_current = last_row_of_partition(happened_at, policy) >= policy.now;
    loss.things.emplace(is_current ? lost::current_partition : lost::past_partition);
    loss.early =
        std::max(loss.early, release_of(std::min(happened_at, policy.now), policy) - policy.now);
  }
  return loss;
}

Loss measure_file_loss(const sim::TableState& table, const std::string& path) {
  const std::optional<sim::FileId> file = table.file_at(path);
  const bool is_needed_by_ref =
      file && std::ranges::any_of(table.metadata.refs, [&](const auto& entry) {
        return std::ranges::contains(table.files(table.snapshot(entry.second.snapshot)), *file);
      });
  return {.things = {std::string{is_needed_by_ref ? lost::ref_file : lost::history_file}}};
}

}  // namespace retsim::client
