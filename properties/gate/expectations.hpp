#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "properties/gate/world_judge.hpp"

namespace retsim {

// A judge that also checks what a scenario's `expect` keys say.
class ExpectationJudge final : public TracingJudge {
 public:
  struct Answer {
    int line = 0;
    bool is_met = false;
    std::string sentence;
  };

  ExpectationJudge(const sim::Scenario& scenario, const Variant& variant)
      : TracingJudge(scenario, variant, CheckLevel::all), timeline_{&scenario.expectations} {}

  void record(const sim::World& world, const sim::Job& job, const sim::Entry& entry) override;
  void narrate(const sim::World& world, const sim::Line& line) override;
  void begin_event(const sim::World& world, const sim::Event& event) override;
  void end_event(const sim::World& world, const sim::Event& event, bool is_last_run) override;
  // Checks what is expected of the whole timeline.
  void finish(const sim::World& world);

  std::vector<Answer> answers;
  std::vector<sim::Warning> warnings;         // Of pauses and faults that never came.
  std::map<Invariant, Violation> unexpected;  // The first of each that no expectation covers.

 private:
  // An event or the whole timeline: what is expected of it, and what has been seen so far.
  struct Scope {
    const std::vector<sim::Expectation>* expectations = nullptr;
    std::map<sim::Observable, std::set<std::string>> seen;
    std::uint64_t inserted = 0;
    bool has_stepped = false;
    bool has_paused = false;
    bool has_met_fault = false;
  };

  void on_violation(const sim::World& world, const Violation& violation) override;
  void observe(const sim::World& world, const sim::Job& job, const sim::Entry& entry);
  void note_step(const sim::Job& job, sim::Fault fault);
  void warn_if_idle(const sim::Event& event, const Scope& scope);
  void see(sim::Observable what, const std::string& value);
  void answer(const sim::World& world, std::optional<std::size_t> table, Scope& scope);
  [[nodiscard]] std::vector<Scope*> open_scopes();

  Scope timeline_;
  std::map<const sim::Event*, Scope> by_event_;
  Scope* current_ = nullptr;
  const sim::Event* event_ = nullptr;
  bool has_ended_a_job_ = false;  // These two are about the current run of the event.
  bool has_paused_a_job_ = false;
};

// Whether one of the expectations is that this invariant breaks.
bool expects(const std::vector<sim::Expectation>& expectations, Invariant invariant);

}  // namespace retsim
