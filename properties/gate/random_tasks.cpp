#include <memory>

#include "properties/gate/case_counts.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/gate/task.hpp"

namespace retsim {
namespace {

// Runs one round of a property's cases on a variant.
Result run_round(const Property& property, std::string_view feature, std::uint64_t seed,
                 std::uint64_t round, const Blame& blame) {
  Result result;
  for (const std::string_view probe : property.probes) result.probes[std::string{probe}] = 0;
  Findings<FailingCase> findings{blame, feature};
  std::uint64_t cases = 0;
  for (; cases < property.quick_cases && !findings.should_stop_task(); ++cases) {
    const Drawn drawn = draw(property, seed, round * property.quick_cases + cases);
    const auto tried = std::make_shared<TriedCase>(
        TriedCase{drawn, &blame.variant(), try_case(*drawn.value, blame.variant())});
    count(tried->trial.judgement, result);
    for (const Violation& violation : tried->trial.judgement.violations) {
      Occurrences once;
      once.add(drawn.value->place());
      findings.record({tried, violation}, once);
    }
  }
  result.coverage[property.name] = {.invariants = property.invariants,
                                    .bounds = property.bounds,
                                    .totals = {{"cases", cases}},
                                    .brief = property.brief};
  findings.shrink();
  findings.report(result);
  return result;
}

}  // namespace

std::uint64_t rounds_at(Effort effort) {
  return effort == Effort::quick ? 1 : effort == Effort::standard ? 8 : 80;
}

// Each task shrinks its own findings, so tasks are few and large.
std::vector<Task> random_tasks(Effort effort, std::uint64_t seed) {
  const std::vector<std::pair<std::string_view, std::vector<Property>>> features{
      {"retention", retention_properties()},
      {"vacuum", vacuum_properties()},
      {"analyzer", analyzer_properties()}};
  std::vector<Task> tasks;
  for (std::uint64_t round = 0; round < rounds_at(effort); ++round) {
    for (const auto& feature : features) {
      for (const Property& property : feature.second) {
        if (property.is_list && round > 0) continue;
        const auto run = [property, name = feature.first, seed, round](const Blame& blame) {
          return run_round(property, name, seed, round, blame);
        };
        tasks.push_back({property.invariants, run, feature.first});
      }
    }
  }
  return tasks;
}

}  // namespace retsim
