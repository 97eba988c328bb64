#pragma once

#include <optional>
#include <vector>

#include "model/variant.hpp"
#include "properties/gate/case_counts.hpp"
#include "reports/stories/trace.hpp"
#include "sim/job.hpp"

namespace retsim {

// Each level adds to the one before.
enum class CheckLevel : std::uint8_t {
  steps,  // What each step did.
  runs,   // What an undisturbed VACUUM left undone, and each cutoff beside a clock change.
  all,    // Every metamorphic relation on each decision, and reads that outlive their snapshots.
};

// The invariants that a world can put to the test at CheckLevel::runs.
InvariantSet world_invariants();

// Shows the invariants each entry of a world's journal. Of the variant it reads the settings, and
// asks its rules only the follow-up requests of metamorphic relations.
class WorldJudge : public sim::Journal {
 public:
  WorldJudge(const Variant& variant, CheckLevel level) : variant_(variant), level_(level) {}

  void record(const sim::World& world, const sim::Job& job, const sim::Entry& entry) override;
  void recovery_ended(const sim::World& world, Instant since) override;

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] CheckLevel level() const { return level_; }
  // Its cases, steps and probes.
  void add_counts(const WorldJudge& other);
  // Null if the invariant has held so far.
  [[nodiscard]] const Violation* first_violation(Invariant invariant) const;

  std::vector<Violation> violations;  // The first of each invariant.
  CaseCounts cases;
  std::uint64_t steps = 0;

 protected:
  // Told of every violation, before it joins `violations`.
  virtual void on_violation(const sim::World& /*world*/, const Violation& /*violation*/) {}

 private:
  // A cleanup that nothing disturbs, as a request and the reply that the world has given so far.
  struct WholeRun {
    VacuumRequest request;
    VacuumReply reply;
  };
  class Observer;

  void adopt(Judgement judgement, const sim::World& world, const sim::Job* job);

  const Variant& variant_;
  CheckLevel level_;
  std::optional<WholeRun> whole_run_;
};

// It also keeps a trace for people.
class TracingJudge : public WorldJudge {
 public:
  TracingJudge(const sim::Scenario& scenario, const Variant& variant, CheckLevel level);

  void narrate(const sim::World& world, const sim::Line& line) override;
  void recovery_ended(const sim::World& world, Instant since) override;

  Trace trace;

 protected:
  void on_violation(const sim::World& world, const Violation& violation) override;
};

}  // namespace retsim
