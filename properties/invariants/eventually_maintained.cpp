#include <fmt/core.h>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/schedule.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind new_table_skipped{"a table with no history was not scheduled"};
constexpr ViolationKind due_table_skipped{"a table that is due was not scheduled"};
constexpr ViolationKind breaker_stuck{"an open breaker let no attempt through"};
constexpr ViolationKind scheduling_stuck{"a SCHEDULING operation never timed out"};
constexpr ViolationKind scheduled_stuck{"a SCHEDULED operation never timed out"};
constexpr ViolationKind never_recovered{"a table was not maintained after faults stopped"};
constexpr ViolationKind client_stuck{"a job still fails once faults have stopped"};

void overdue_table_is_scheduled(const ScheduleDecision& decision, Judge& judge) {
  using enum TableStatus::Delay::Cause;
  const TableStatus& table = decision.table;
  const std::optional<TableStatus::Delay>& delay = table.last_delay;
  if (!table.is_opted_in || table.is_in_doubt || !table.live.empty()) return;
  if (delay && table.now - delay->end < allowed_lateness) return;
  judge.tested();
  if (delay && (delay->cause == scheduling_claim || delay->cause == scheduled_claim)) {
    judge.probe(schedule_probe::replacement_owed);
  }
  if (decision.inserted) return;
  if (!delay) {
    return judge.violated(
        new_table_skipped,
        "The table gets no operation, although it has opted in and has never been maintained.");
  }
  judge.violated(
      delay->cause == result             ? due_table_skipped
      : delay->cause == breaker          ? breaker_stuck
      : delay->cause == scheduling_claim ? scheduling_stuck
                                         : scheduled_stuck,
      fmt::format("The table gets no new operation, although {} {}.",
                  delay->cause == result             ? "the wait after its latest result ended"
                  : delay->cause == breaker          ? "its breaker should have allowed a retry"
                  : delay->cause == scheduling_claim ? "its SCHEDULING one should have timed out"
                                                     : "its SCHEDULED one should have timed out",
                  table.ago(delay->end)));
}

void every_table_recovers(const RecoveryEnded& recovery, Judge& judge) {
  const sim::World& world = recovery.world;
  for (std::size_t table = 0; table < world.tables.size(); ++table) {
    if (!world.wants_maintenance(table, recovery.strategy)) continue;
    judge.tested();
    if (world.tables[table].optimizer->maintained_at >= recovery.since) continue;
    return judge.violated(
        never_recovered,
        fmt::format("Table {} has not been maintained {} after faults stopped, though the analyzer "
                    "ran every hour.",
                    in_quotes(world.info(table).spec->name), to_text(world.now - recovery.since)));
  }
}

void client_recovers(const ClientRecovered& run, Judge& judge) {
  judge.tested();
  if (run.succeeded) return;
  judge.violated(client_stuck, fmt::format("The next run met no fault, and {}.", run.how));
}

}  // namespace

Definition define::eventually_maintained() {
  return {
      .name = "eventually-maintained",
      .harm = Harm::stall,
      .statement = "Once faults stop, every opted-in table succeeds again within a stated time.",
      .kinds = {new_table_skipped, due_table_skipped, breaker_stuck, scheduling_stuck,
                scheduled_stuck, never_recovered, client_stuck},
      .checks = {overdue_table_is_scheduled, every_table_recovers, client_recovers}};
}

}  // namespace retsim
