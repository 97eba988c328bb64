#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "properties/gate/drawn.hpp"
#include "properties/gate/findings.hpp"
#include "properties/gate/trial.hpp"
#include "properties/gate/world_judge.hpp"

// The two things that can show a violation: a few requests, or a scenario. Each can be run again on
// another variant, shrunk, and told as a witness, which is all that Findings needs.
namespace retsim {

// A case that has been put to a subject.
struct TriedCase {
  Drawn drawn;
  const Subject* subject;
  Trial trial;
  // By variant. The violations of one case share the trials that blaming them needs.
  std::map<std::string, Judgement> retrials;
};

class FailingCase {
 public:
  static constexpr bool can_have_several_causes = false;
  static constexpr std::size_t usual_tries = 600;

  // Shrinking it tries at most `tries` smaller cases.
  FailingCase(std::shared_ptr<TriedCase> tried, Violation violation,
              std::size_t tries = usual_tries)
      : tried_(std::move(tried)), violation_(std::move(violation)), tries_(tries) {}

  [[nodiscard]] const Case& one() const { return *tried_->drawn.value; }
  [[nodiscard]] const std::vector<Reply>& replies() const { return tried_->trial.replies; }
  [[nodiscard]] const Violation& violation() const { return violation_; }
  // With a violation of the same kind.
  [[nodiscard]] bool fails_under(const Variant& variant) const;
  [[nodiscard]] FailingCase shrunk(const std::function<bool(const FailingCase&)>& accept,
                                   Deadline deadline) const;
  [[nodiscard]] Witness witness() const;

 private:
  std::shared_ptr<TriedCase> tried_;
  Violation violation_;
  std::size_t tries_;
};

// The violation of the same invariant and kind, or null.
const Violation* find_like(const Violation& violation, const Judgement& judgement);

// Replays the scenario until the same invariant breaks, with the same broken assumption or none.
std::optional<Violation> reproduce(const Violation& like, const sim::Scenario& scenario,
                                   const Variant& variant, CheckLevel level);

class FailingScenario {
 public:
  // Days of events can break one invariant in several ways, so it is shrunk before it is blamed.
  static constexpr bool can_have_several_causes = true;

  // `origin` says how it was found.
  FailingScenario(sim::Scenario scenario, Violation violation, const Variant& variant,
                  CheckLevel level, std::string origin);

  [[nodiscard]] const Violation& violation() const { return violation_; }
  [[nodiscard]] bool fails_under(const Variant& variant) const;
  [[nodiscard]] FailingScenario shrunk(const std::function<bool(const FailingScenario&)>& accept,
                                       Deadline deadline) const;
  [[nodiscard]] Witness witness() const;

 private:
  sim::Scenario scenario_;
  Violation violation_;
  const Variant* variant_;
  CheckLevel level_;
  std::string origin_;
};

}  // namespace retsim
