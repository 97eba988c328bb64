#pragma once

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "model/analyzer/strategy.hpp"
#include "properties/invariants/judge/judge.hpp"
#include "properties/invariants/judge/vacuum_terms.hpp"
#include "sim/job.hpp"

// What the invariants observe of a simulated world. There each row knows when it really happened,
// so they look at what was deleted and when, and at no cutoff.
namespace retsim {

// What a job's clock showed, but no further from the truth than the scenario forgives.
inline Instant believed_time(sim::ClockReading reading, const sim::World& world) {
  const Duration bound = world.scenario->skew_bound;
  return reading.truth + std::clamp(reading.skew, -bound, bound);
}

// Any entry of the journal, with the job that made it and the world as it is at that moment.
template <typename Entry>
struct InWorld {
  const Entry& entry;
  const sim::World& world;
  const sim::Job& job;
  const Strategy& strategy;

  [[nodiscard]] const sim::TableInfo& info() const { return world.info(job.table()); }
  [[nodiscard]] const sim::TableState& table() const { return *world.tables[job.table()].state; }
  [[nodiscard]] const sim::Storage& storage() const { return world.storage(job.table()); }
  // The path in quotes, relative to the table's location.
  [[nodiscard]] std::string file_name(const std::string& path) const {
    return in_quotes(world.short_path(job.table(), path));
  }
};

// A run of retention has chosen the rows to drop, or has given up.
struct RetentionOutcome : InWorld<sim::RetentionConcluded> {
  // The policy at `now`. The column is as its producers write it, whatever the policy says.
  [[nodiscard]] RetentionRequest policy_at(Instant now) const {
    const sim::TableSpec& spec = *info().spec;
    return {now, entry.table.policy.value_or(RetentionPolicy{}), {spec.column, spec.pattern}};
  }
  [[nodiscard]] RetentionRequest policy_when_decided() const {
    return policy_at(believed_time(entry.decided, world));
  }
  // Whether it went through the table's rows, of which there were some.
  [[nodiscard]] bool met_rows() const { return !entry.refused && !entry.table.rows.empty(); }
};

// A cleanup is held to the table's properties, and to its clock, as they were when it began.
struct ExpiryCommit : InWorld<sim::SnapshotsExpiring> {
  Instant began;
  VacuumTerms terms;

  // The name of a ref that outlives the commit and points at the snapshot, or null.
  [[nodiscard]] const std::string* ref_at(const std::string& snapshot) const {
    for (const auto& [name, ref] : entry.table.metadata.refs) {
      if (ref.snapshot == snapshot && std::ranges::count(entry.refs, name) == 0) return &name;
    }
    return nullptr;
  }
};
struct OrphanRemoval : InWorld<sim::FileRemoved> {
  VacuumTerms terms;
};

// One run of a real client that is to append. An append is a commit by which main gains data files.
struct ClientAppended {
  bool claims_success;
  int appends;
  std::optional<int> usual_appends;  // Of a run that nothing disturbed, if there was one.
};

// Faults have stopped, and a real client has had one more run.
struct ClientRecovered {
  bool succeeded;
  std::string_view how;  // "exited with status 1"
};

// Faults stopped at `since`, and the analyzer has had all the time that it is allowed.
struct RecoveryEnded {
  const sim::World& world;
  Instant since;
  const Strategy& strategy;
};

}  // namespace retsim
