#include <fmt/core.h>

#include <algorithm>

#include "properties/invariants/judge/schedule.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind beside_pending{"a second operation was inserted beside a PENDING one"};
constexpr ViolationKind beside_scheduling{
    "a second operation was inserted beside a SCHEDULING one"};
constexpr ViolationKind beside_scheduled{"a second operation was inserted beside a SCHEDULED one"};
constexpr ViolationKind replaced_not_cancelled{"a replaced operation was not cancelled"};
constexpr ViolationKind two_jobs{"two jobs ran at once"};

void nothing_is_inserted_beside_a_live_operation(const ScheduleDecision& decision, Judge& judge) {
  if (decision.table.live.empty()) return;
  judge.tested();
  if (!decision.inserted) return;
  const TableStatus::LiveOperation& live = decision.table.live.front();
  judge.violated(
      live.status == OperationStatus::pending      ? beside_pending
      : live.status == OperationStatus::scheduling ? beside_scheduling
                                                   : beside_scheduled,
      fmt::format(
          "A second operation was inserted, although the one that became {} {} has no result yet.",
          name_of(live.status), decision.table.ago(live.since)));
}

void replaced_operations_are_cancelled(const Replacement& replacement, Judge& judge) {
  if (!replacement.must_cancel) return;
  judge.tested();
  for (const Operation& operation : replacement.table.timed_out) {
    if (std::ranges::count(replacement.cancelled, operation) > 0) continue;
    judge.violated(
        replaced_not_cancelled,
        fmt::format("A second operation was inserted, and the one that timed out stays {}.",
                    name_of(operation.status)));
  }
}

void one_job_runs_at_a_time(const InWorld<sim::JobLaunched>& launch, Judge& judge) {
  judge.tested();
  const sim::World& world = launch.world;
  if (world.tables[launch.entry.table].optimizer->running_jobs < 2) return;
  judge.violated(two_jobs,
                 fmt::format("A second job was launched on table {} while the first still ran.",
                             in_quotes(world.info(launch.entry.table).spec->name)),
                 world.scenario->job_limit > launch.strategy.timeout ? assumption::dead_jobs : "");
}

}  // namespace

Definition define::one_live_operation() {
  return {.name = "one-live-operation",
          .statement = "A table never has two live operations of one type.",
          .kinds = {beside_pending, beside_scheduling, beside_scheduled, replaced_not_cancelled,
                    two_jobs},
          .checks = {nothing_is_inserted_beside_a_live_operation, replaced_operations_are_cancelled,
                     one_job_runs_at_a_time}};
}

}  // namespace retsim
