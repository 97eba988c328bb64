#include "properties/gate/counterexample.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/shrink.hpp"

namespace retsim {
namespace {

// Larger than any witness that is a single request, which is easier to read.
constexpr std::uint64_t least_scenario_size = 1'000'000;

}  // namespace

const Violation* find_like(const Violation& violation, const Judgement& judgement) {
  const auto found = std::ranges::find_if(judgement.violations, [&](const Violation& other) {
    return other.invariant == violation.invariant && other.kind == violation.kind;
  });
  return found == judgement.violations.end() ? nullptr : &*found;
}

bool FailingCase::fails_under(const Variant& variant) const {
  const auto [retrial, is_new] = tried_->retrials.try_emplace(variant.name());
  if (is_new) retrial->second = try_case(one(), variant).judgement;
  return find_like(violation_, retrial->second) != nullptr;
}

FailingCase FailingCase::shrunk(const std::function<bool(const FailingCase&)>& accept,
                                Deadline deadline) const {
  FailingCase smallest = *this;
  const StillFails still_fails = [&](const Case& candidate) {
    if (should_stop(deadline)) return false;
    // shrink() owns the candidate, and hands over the last one that is accepted.
    const auto tried = std::make_shared<TriedCase>(TriedCase{
        {CasePtr{CasePtr{}, &candidate}}, tried_->subject, try_case(candidate, *tried_->subject)});
    const Violation* again = find_like(violation_, tried->trial.judgement);
    if (again == nullptr || !accept({tried, *again})) return false;
    smallest = {tried, *again};
    return true;
  };
  CasePtr owned = shrink(tried_->drawn, still_fails, tries_);
  smallest.tried_->drawn.value = std::move(owned);
  return smallest;
}

Witness FailingCase::witness() const {
  return one().witness(replies(), violation_, *tried_->subject);
}

std::optional<Violation> reproduce(const Violation& like, const sim::Scenario& scenario,
                                   const Variant& variant, CheckLevel level) {
  WorldJudge judge{variant, level};
  sim::World world{scenario};
  sim::Driver driver{world, sim::JobNames{scenario}, variant.rules(), judge};
  for (const sim::Occurrence& occurrence : sim::occurrences_of(scenario)) {
    driver.perform(occurrence);
    if (const Violation* again = judge.first_violation(like.invariant)) {
      return again->assumption == like.assumption ? std::optional{*again} : std::nullopt;
    }
  }
  return {};
}

FailingScenario::FailingScenario(sim::Scenario scenario, Violation violation,
                                 const Variant& variant, CheckLevel level, std::string origin)
    : scenario_(std::move(scenario)),
      violation_(std::move(violation)),
      variant_(&variant),
      level_(level),
      origin_(std::move(origin)) {}

bool FailingScenario::fails_under(const Variant& variant) const {
  return reproduce(violation_, scenario_, variant, level_).has_value();
}

FailingScenario FailingScenario::shrunk(const std::function<bool(const FailingScenario&)>& accept,
                                        Deadline deadline) const {
  FailingScenario smallest = *this;
  smallest.scenario_ = sim::shrink(scenario_, [&](const sim::Scenario& candidate) {
    if (should_stop(deadline)) return false;
    const std::optional<Violation> again = reproduce(violation_, candidate, *variant_, level_);
    if (!again || !accept({candidate, *again, *variant_, level_, origin_})) return false;
    smallest.violation_ = *again;
    return true;
  });
  smallest.scenario_.title =
      fmt::format("{} breaks under {}", name_of(violation_.invariant), variant_->flag());
  return smallest;
}

Witness FailingScenario::witness() const {
  TracingJudge judge{scenario_, *variant_, level_};
  sim::replay(scenario_, variant_->rules(), judge);
  Witness witness = judge.trace.witness(violation_);
  witness.story.push_back({"found by", origin_});
  witness.scenario = sim::write_scenario(scenario_);
  witness.size = least_scenario_size + witness.scenario.size();
  return witness;
}

}  // namespace retsim
