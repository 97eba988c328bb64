#include <set>

#include "base/parallel.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/gate/task.hpp"
#include "properties/gate/world_search.hpp"
#include "properties/generators/small_worlds.hpp"
#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/seeded.hpp"
#include "tests/support/catch.hpp"

namespace retsim {
namespace {

using sim::Fault;
using sim::Scenario;
using sim::World;

Scenario scenario_of(const std::string& text) {
  return sim::read_scenario("version: 1" + text, "x");
}

// The tables and files, without the jobs.
std::uint64_t contents_of(World world) {
  world.jobs.clear();
  world.now = {};
  return world.fingerprint();
}

struct Onlooker : sim::Journal {
  void record(const World& world, const sim::Job& /*job*/, const sim::Entry& entry) override {
    if (!std::holds_alternative<sim::StepTaken>(entry)) return;
    trace.add(world.fingerprint());
    contents = contents_of(world);
  }
  void recovery_ended(const World& /*world*/, Instant /*since*/) override { has_settled = true; }

  sim::Fingerprint trace;
  std::uint64_t contents = 0;
  bool has_settled = false;
};

// Shows `look` the contents that each step of a search leaves, in order, until it returns false.
sim::SearchReport search_steps(const Scenario& scenario, sim::Reduction reduction,
                               const std::function<bool(std::uint64_t, const sim::Path&)>& look) {
  struct Steps : sim::Inspector {
    explicit Steps(decltype(look) to_call) : call(to_call) {}
    sim::Journal& journal() override { return onlooker; }
    bool accepts(const sim::Path& path) override {
      if (onlooker.contents != 0 && !onlooker.has_settled)
        seen.emplace_back(onlooker.contents, path);
      onlooker = {};
      return true;
    }
    bool hand_in() override {
      return std::ranges::all_of(seen, [&](auto& step) { return call(step.first, step.second); });
    }

    decltype(look) call;
    Onlooker onlooker;
    std::vector<std::pair<std::uint64_t, sim::Path>> seen;
  };
  return sim::search(scenario, Rules{}, [&] { return std::make_unique<Steps>(look); }, reduction);
}

std::uint64_t trace_of(const Scenario& scenario) {
  Onlooker onlooker;
  sim::replay(scenario, Rules{}, onlooker);
  return onlooker.trace.value();
}

// Tries every order without ever merging two states.
void walk(const World& world, int faults, const Rules& rules, std::set<std::uint64_t>& reached) {
  sim::Journal silent;
  for (std::size_t job = 0; job < world.jobs.size(); ++job) {
    for (const Fault fault : {Fault::none, Fault::lost_reply}) {
      const int cost = fault == Fault::none ? 0 : 1;
      if (world.jobs[job]->has_ended() || cost > faults) continue;
      if (!sim::can_strike(fault, world.jobs[job]->next())) continue;
      World next = world;
      sim::step(next, job, fault, rules, silent);
      reached.insert(contents_of(next));
      walk(next, faults - cost, rules, reached);
    }
  }
}

Result run_all(const std::vector<Task>& tasks, const Blame& blame) {
  Result result;
  for (const Task& task : tasks) merge(result, task.run(blame));
  return result;
}

TEST_CASE("A seed gives one trace, under every compiler") {
  sim::Fingerprint all;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) all.add(trace_of(sim::seeded_scenario(seed)));
  CHECK(all.value() == 0x38f5040311646f5fU);
  CHECK(trace_of(sim::seeded_scenario(1)) != trace_of(sim::seeded_scenario(2)));
}

TEST_CASE("A scenario that is written and read again takes the same steps") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Scenario scenario = sim::seeded_scenario(seed);
    const std::string text = sim::write_scenario(scenario);
    INFO(text);
    const Scenario again = sim::read_scenario(text, "written");
    CHECK(trace_of(again) == trace_of(scenario));
  }
}

TEST_CASE("A table that states a snapshot named as its first one trips no assertion") {
  const Scenario scenario = scenario_of(R"(
table: {rows: [9d ago], snapshots: [{id: initial, at: 9d ago, files: []}]}
timeline: [{at: 2024-06-10T00:00Z, do: write}]
)");
  sim::Journal silent;
  CHECK(sim::replay(scenario, Rules{}, silent).tables[0].state->rows.size() == 2);
}

TEST_CASE("Five writers have as many states as Spin finds for bench/world/writers.pml") {
  Scenario scenario = scenario_of("\nexplore: {}\ntimeline: {at: 2024-01-01T00:00Z, do: write}");
  scenario.timeline.resize(5, sim::Event{scenario.timeline[0]});
  const sim::SearchReport report =
      search_steps(scenario, sim::Reduction::off, [](auto&&...) { return true; });
  CHECK(report.is_complete);
  CHECK(report.states == 42'863);
  CHECK(report.dead_ends == 120);
}

TEST_CASE("The gate's worlds keep their numbers of states") {
  std::vector<std::uint64_t> states;
  for (const SmallWorld& world : small_worlds(Effort::quick)) {
    const Result result = explore(world.scenario, Blame{Variant{}}, CheckLevel::steps);
    CHECK(result.findings.empty());
    CHECK(result.gaps.empty());
    states.push_back(result.coverage.at("search").totals.at("states"));
  }
  CHECK(states == std::vector<std::uint64_t>{591, 2'053, 1'097, 869, 1'394, 28'282, 5'938, 4'104,
                                             31'793, 28'833, 41'089, 84'836});
}

TEST_CASE("Merging states by their hash loses none") {
  const Scenario scenario = scenario_of(R"(
explore: {faults: [lost-reply]}
table: {keep: 1d, backup: true, rows: [9d ago]}
timeline:
  - {at: 2024-06-10T00:00Z, do: write, job: w}
  - {do: retention, job: r}
  - {do: VACUUM t, job: v}
)");
  const Rules rules;
  World world{scenario};
  for (const sim::Event& event : scenario.timeline) {
    world.jobs.push_back(sim::make_job(event.job, event, 0));
  }
  std::set<std::uint64_t> by_every_path;
  walk(world, 1, rules, by_every_path);

  std::set<std::uint64_t> by_search;
  search_steps(scenario, sim::Reduction::off, [&](std::uint64_t contents, const auto& /*path*/) {
    by_search.insert(contents);
    return true;
  });
  CHECK(by_search.size() > 20);
  CHECK(by_search == by_every_path);
}

TEST_CASE("A path of the search, saved and replayed, ends in the same world") {
  const Rules rules;
  for (SmallWorld& world : small_worlds(Effort::quick)) {
    std::uint64_t moves = 0;
    std::vector<std::pair<std::string, std::uint64_t>> paths;
    search_steps(world.scenario, sim::Reduction::on, [&](std::uint64_t contents, const auto& path) {
      if (++moves % 199 == 0) paths.emplace_back(sim::write_scenario(path()), contents);
      return moves < 8'000;
    });
    CHECK_FALSE(paths.empty());
    for (const auto& [text, contents] : paths) {
      INFO(text);
      const Scenario saved = sim::read_scenario(text, "path");
      sim::Journal silent;
      // A job killed by the passing of time leaves no event.
      if (saved.timeline.back().at == world.scenario.timeline.back().at) {
        CHECK(contents_of(sim::replay(saved, rules, silent)) == contents);
      }
    }
  }
}

TEST_CASE("A search finds the same, in the same order, on any number of threads") {
  const Variant variant{"cleanup-after-unknown-commit"};
  Scenario scenario = scenario_of(R"(
explore: {faults: [lost-reply, crash]}
table: {keep: 1d, rows: [9d ago]}
timeline: [{at: 2024-06-10T00:00Z, do: write}, {do: compact}, {do: retention}, {do: VACUUM t}]
)");
  // To the end, to the limit on states, and to the 40th violation.
  const auto [max_states, max_violations] = GENERATE(
      std::pair{1'000'000U, 1'000'000U}, std::pair{1'500U, 1'000'000U}, std::pair{1'000'000U, 40U});
  scenario.exploration = {{Fault::lost_reply, Fault::crash}, 1, {}, max_states};
  const auto search_on = [&, most = max_violations](std::size_t threads) {
    WorldJudge judge{variant, CheckLevel::steps};
    std::vector<std::string> found;
    sim::SearchReport report;
    parallel::with_threads(threads, [&] {
      report = search_world(scenario, judge, [&](const Violation& violation, const auto& path) {
        found.push_back(violation.what + (found.size() < 50 ? sim::write_scenario(path()) : ""));
        return found.size() < most;
      });
    });
    return std::tuple{report, found, judge.steps, judge.probes};
  };
  const auto alone = search_on(1);
  CHECK(std::get<0>(alone).states > 500);
  CHECK(std::get<0>(alone).is_complete == (max_states == max_violations));
  CHECK_FALSE(std::get<1>(alone).empty());
  for (const std::size_t threads : {2, 7}) CHECK((search_on(threads) == alone));
}

TEST_CASE("The search gives a shortest counterexample first") {
  const Scenario scenario = scenario_of(R"(
explore: {}
timeline: [{at: 2024-06-10T00:00Z, do: analyze}, {do: schedule}, {do: analyze}]
)");
  const Variant blind{"concurrent-analyzers-both-insert"};
  WorldJudge judge{blind, CheckLevel::steps};
  std::size_t length = 0;
  search_world(scenario, judge, [&](const Violation& /*violation*/, const sim::Path& path) {
    length = path().timeline.size();
    return false;
  });
  CHECK(length == 4);
}

TEST_CASE("A stall that no single step shows is found at a dead end") {
  const Scenario scenario = scenario_of(R"(
explore: {faults: [crash]}
timeline: [{at: 2024-06-10T00:00Z, do: analyze}, {do: schedule}]
)");
  const Result result =
      explore(scenario, Blame{Variant{"scheduling-stuck-forever"}}, CheckLevel::runs);
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].invariant == Invariant::eventually_maintained);
  CHECK(test::contains(result.findings[0].witness.scenario, "fault: crash"));
  CHECK(test::contains(result.findings[0].witness.scenario, "do: settle"));
}

TEST_CASE("Seeded runs alone find each race, and shrink it to a few events") {
  std::vector<Task> tasks = world_tasks(Effort::standard, 1);
  tasks.erase(tasks.begin(), tasks.begin() + std::ssize(small_worlds(Effort::standard)));
  for (const char* quirk : {"cleanup-after-unknown-commit", "stale-expiry-retried",
                            "concurrent-analyzers-both-insert", "unread-means-unreferenced"}) {
    INFO(quirk);
    const Blame blame{Variant{quirk}};
    Result result;
    for (const Task& task : tasks) {
      if (result.findings.empty()) result = task.run(blame);
    }
    REQUIRE_FALSE(result.findings.empty());
    const Finding& finding = result.findings.front();
    CHECK(finding.cause == quirk);
    const Scenario saved = sim::read_scenario(finding.witness.scenario, "saved");
    CHECK(saved.timeline.size() <= 5);
    const Violation violation{finding.invariant};
    CHECK(reproduce(violation, saved, blame.variant(), CheckLevel::all));
    CHECK_FALSE(reproduce(violation, saved, Variant{}, CheckLevel::all));
  }
}

TEST_CASE("Harmless settings break nothing and leave no probe unreached") {
  std::string all = "reference";
  for (const Catalogue* catalogue : catalogues()) {
    for (const Setting& setting : catalogue->settings) all.append("+").append(setting.name);
  }
  const Result result = run_all(world_tasks(Effort::quick, 7), Blame{Variant{all}});
  for (const Finding& finding : result.findings) FAIL_CHECK(finding.witness.scenario);
  CHECK(result.probes.size() == sim::probe_names.size());
  for (const auto& probe : result.probes) {
    INFO(probe.first);
    CHECK(probe.second > 0);
  }
}

}  // namespace
}  // namespace retsim
