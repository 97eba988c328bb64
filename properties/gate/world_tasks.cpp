// The gate's two ways into the simulator: every order of a few small worlds, and seeded runs of
// larger ones.

#include <map>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/gate/task.hpp"
#include "properties/gate/world_search.hpp"
#include "properties/generators/small_worlds.hpp"
#include "sim/replay.hpp"
#include "sim/seeded.hpp"

namespace retsim {
namespace {

constexpr std::uint64_t runs_per_task = 100;

// With `must_reach_all`, a probe that was never reached is a gap.
void add_counts(const WorldJudge& judge, bool must_reach_all, Result& result) {
  judge.cases.add_to(result);
  for (std::size_t index = 0; index < sim::probe_names.size(); ++index) {
    if (!must_reach_all && judge.probes.at(index) == 0) continue;
    result.probes[fmt::format("world: {}", sim::probe_names.at(index))] += judge.probes.at(index);
  }
}

std::string seeded_bounds() {
  return fmt::format(
      "Each run has one to three tables, lasts 5 to 13 days around a clock change and then "
      "settles. Writes take up to {}, clocks are out by up to {}, and a launched job is dead {} "
      "after its claim.",
      to_text(sim::seeded_longest_write), to_text(sim::seeded_skew_bound),
      to_text(sim::default_job_limit));
}

// Shrinking a run costs as much as dozens, so a task records only the first violation of each
// invariant.
Result simulate(std::uint64_t seed, std::uint64_t first_run, const Blame& blame) {
  const Variant& variant = blame.variant();
  WorldJudge judge{variant, CheckLevel::runs};
  Findings<FailingScenario> findings{blame};
  InvariantSet broken;
  std::uint64_t runs = 0;
  for (; runs < runs_per_task && !findings.should_stop_task(); ++runs) {
    const sim::Scenario scenario =
        sim::seeded_scenario(sim::Fingerprint{}.add(seed, first_run + runs).value());
    sim::replay(scenario, variant.rules(), judge);
    for (const Violation& violation : std::exchange(judge.violations, {})) {
      if (broken.has(violation.invariant)) continue;
      broken.add(violation.invariant);
      findings.record({scenario, violation, variant, CheckLevel::runs,
                       fmt::format("seeded simulation, run {}", first_run + runs + 1)});
    }
  }
  Result result;
  result.coverage["simulation"] = {.invariants = world_invariants(),
                                   .bounds = seeded_bounds(),
                                   .totals = {{"runs", runs}, {"steps", judge.steps}},
                                   .brief = "seeded runs with faults"};
  add_counts(judge, true, result);
  findings.report(result);
  return result;
}

// Several quirks can break an invariant in the same way, and the nearest path shows only one. So
// the 1st, 8th, 64th and 512th paths are each blamed.
bool is_worth_blaming(std::uint64_t nth) { return nth == 1 || nth == 8 || nth == 64 || nth == 512; }

// "Every order of the steps of 5 events, with up to 1 fault (crash) and writes of up to 23 h."
std::string bounds_of(const sim::Scenario& scenario) {
  const sim::Exploration bounds = scenario.exploration.value_or(sim::Exploration{});
  const auto faults = bounds.faults |
                      std::views::transform([](sim::Fault fault) { return name_of(fault); }) |
                      std::ranges::to<std::vector<std::string>>();
  std::string text = fmt::format("Every order of the steps of {}, with ",
                                 count_of(scenario.timeline.size(), "event"));
  text += faults.empty() || bounds.max_faults == 0
              ? "no fault"
              : fmt::format("up to {} ({})",
                            count_of(static_cast<std::uint64_t>(bounds.max_faults), "fault"),
                            join(faults, ", "));
  if (bounds.longest_write) text += " and writes of up to " + to_text(*bounds.longest_write);
  return text + '.';
}

std::string bounds_of(const std::vector<SmallWorld>& worlds) {
  std::vector<std::string> parts;
  for (const SmallWorld& world : worlds) {
    const int faults = world.scenario.exploration.value_or(sim::Exploration{}).max_faults;
    parts.push_back(
        world.scenario.title +
        (faults == 0 ? " (no fault)"
                     : " (up to " + count_of(static_cast<std::uint64_t>(faults), "fault") + ')'));
  }
  return "Every order of the steps of: " + join(parts, "; ") +
         ". From each dead end, maintenance must catch up.";
}

}  // namespace

Result explore(const sim::Scenario& scenario, const Blame& blame, CheckLevel level) {
  const Variant& variant = blame.variant();
  WorldJudge judge{variant, level};
  Findings<FailingScenario> findings{blame};
  std::map<std::pair<Invariant, std::string>, std::uint64_t> paths;
  const sim::SearchReport report = search_world(
      scenario, judge,
      [&](const Violation& violation, const sim::Path& path) {
        if (is_worth_blaming(++paths[{violation.invariant, violation.kind}])) {
          findings.record({path(), violation, variant, level, "exhaustive search"});
        }
        return !findings.has_caught();
      },
      sim::Reduction::on, blame.get_deadline());

  Result result;
  add_counts(judge, false, result);
  Coverage& coverage = result.coverage["search"];
  for (const auto& counted : result.cases) coverage.invariants.add(counted.first);
  coverage.bounds = bounds_of(scenario);
  coverage.totals = {
      {"states", report.states}, {"moves", report.moves}, {"dead ends", report.dead_ends}};
  coverage.highest = {{"depth", report.depth}};
  if (!report.is_complete && !findings.has_caught()) {
    result.gaps.insert(
        fmt::format("The search of {} {} at {}, at depth {}.", in_quotes(scenario.title),
                    should_stop(blame.get_deadline()) ? "was stopped" : "reached its limit",
                    count_of(report.states, "state"), report.depth));
  }
  findings.report(result);
  return result;
}

std::vector<Task> world_tasks(Effort effort, std::uint64_t seed) {
  const std::vector<SmallWorld> worlds = small_worlds(effort);
  std::vector<Task> tasks;
  for (const SmallWorld& world : worlds) {
    const auto run = [world, bounds = bounds_of(worlds),
                      count = worlds.size()](const Blame& blame) {
      Result result = explore(world.scenario, blame, CheckLevel::runs);
      Coverage& coverage = result.coverage.at("search");
      coverage.bounds = bounds;
      coverage.brief = "every interleaving of " + count_of(count, "world");
      return result;
    };
    tasks.push_back({world.invariants, run});
  }
  const std::uint64_t runs = std::array{600U, 8'000U, 80'000U}.at(static_cast<std::size_t>(effort));
  for (std::uint64_t first = 0; first < runs; first += runs_per_task) {
    tasks.push_back(
        {world_invariants(), [=](const Blame& blame) { return simulate(seed, first, blame); }});
  }
  return tasks;
}

}  // namespace retsim
