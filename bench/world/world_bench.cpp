#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "properties/gate/world_search.hpp"
#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using sim::Verb;
using std::chrono::days;

constexpr Instant new_year = std::chrono::sys_days{std::chrono::year{2024} / 1 / 1};

// Of this process so far, or of its children.
void report_search(benchmark::State& state, std::uint64_t visited, int who, double cpu_seconds) {
  rusage usage{};
  getrusage(who, &usage);
  const double peak_bytes = 1024.0 * static_cast<double>(usage.ru_maxrss);
  const auto states = static_cast<double>(visited);
  state.counters["states"] = states;
  state.counters["states/s"] = states / cpu_seconds;
  state.counters["peak_so_far"] = peak_bytes;
}

double cpu_seconds_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

bool stop_at_once(const Violation& /*violation*/, const sim::Path& /*path*/) { return false; }

// Writers race to commit to one table. writers.pml gives Spin the same state space.
void search(benchmark::State& state, sim::Reduction reduction) {
  sim::Scenario scenario{.tables = {{}}};
  scenario.tables[0].settings.properties[sim::analyzer_opt_in_property] = "false";
  scenario.timeline.assign(static_cast<std::size_t>(state.range(0)), {new_year, Verb::write});
  scenario.exploration = sim::Exploration{.max_faults = 0, .max_states = 10'000'000};
  const Variant reference;
  sim::SearchReport report;
  const double before = cpu_seconds_of(RUSAGE_SELF);
  while (state.KeepRunning()) {
    WorldJudge judge{reference, CheckLevel::runs};
    report = search_world(scenario, judge, stop_at_once, reduction);
    if (!report.is_complete) state.SkipWithError("an invariant broke");
  }
  report_search(state, report.states, RUSAGE_SELF, cpu_seconds_of(RUSAGE_SELF) - before);
}

void search_with_spin(benchmark::State& state, const char* variable) {
  const char* checker = std::getenv(variable);
  if (checker == nullptr) return state.SkipWithError("bench/world/run builds Spin's checker");
  std::uint64_t states = 0;
  const double before = cpu_seconds_of(RUSAGE_CHILDREN);
  while (state.KeepRunning()) {
    FILE* output = popen(checker, "r");
    if (output == nullptr) return state.SkipWithError("Spin's checker did not start");
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
      if (std::string_view{line.data()}.ends_with(" states, stored\n")) {
        states = std::strtoull(line.data(), nullptr, 10);
      }
    }
    pclose(output);
  }
  report_search(state, states, RUSAGE_CHILDREN, cpu_seconds_of(RUSAGE_CHILDREN) - before);
}

// Each table keeps a week, in one of four zones and three kinds of column. Every day it gets a
// write, retention, VACUUM with orphan removal, and a round of the analyzer and its job.
sim::Scenario fleet(std::int64_t tables) {
  const std::array zones{"UTC", "America/Los_Angeles", "Asia/Kolkata", "Australia/Lord_Howe"};
  sim::Scenario scenario;
  for (std::size_t index = 0; index < static_cast<std::size_t>(tables); ++index) {
    scenario.tables.push_back(
        {.name = "t" + std::to_string(index),
         .settings = {sim::Keep{7, Unit::day}, Zone::named(zones.at(index % zones.size()))},
         .column = static_cast<ColumnKind>(index % 3),
         .pattern = Pattern{"yyyy-MM-dd"}});
  }
  Instant at = new_year;
  for (const Verb verb : {Verb::write, Verb::retention, Verb::vacuum, Verb::maintain}) {
    sim::Event& event = scenario.timeline.emplace_back(sim::Event{at += 1h, verb});
    if (verb == Verb::vacuum) event.statement = "VACUUM t REMOVE ORPHAN FILES";
    // A second more than a day, or the analyzer's wait would pass only every other day.
    event.recurrence = {days{1} + 1s, new_year + days{365}};
  }
  return scenario;
}

// One table that keeps 30 days and is written hourly, with daily retention and VACUUM.
sim::Scenario hourly(std::int64_t length_days) {
  return sim::read_scenario(fmt::format(R"(
version: 1
table: {{keep: 30d}}
timeline:
  - {{at: 2024-01-01T00:00Z, do: write, every: 1h, through: +{0}d}}
  - {{at: +30m, do: retention, every: 1d, through: +{0}d}}
  - {{at: +10m, do: VACUUM t, every: 1d, through: +{0}d}}
)",
                                        length_days),
                            "hourly");
}

void simulate(benchmark::State& state, sim::Scenario (*make)(std::int64_t), CheckLevel level) {
  const sim::Scenario scenario = make(state.range(0));
  const Variant reference;
  while (state.KeepRunning()) {
    WorldJudge judge{reference, level};
    benchmark::DoNotOptimize(sim::replay(scenario, reference.rules(), judge));
    if (!judge.violations.empty()) state.SkipWithError("an invariant broke");
    state.counters["steps"] = static_cast<double>(judge.steps);
  }
}

// Three events, on a table whose rows have all expired.
void explore_rows(benchmark::State& state) {
  const sim::Scenario scenario = sim::read_scenario(fmt::format(R"(
version: 1
explore: {{}}
table: {{keep: 1d, rows: {{from: {}h ago, to: 48h ago}}}}
timeline: [{{at: 2024-06-10T00:00Z, do: write}}, {{do: retention}}, {{do: VACUUM t RETAIN 0 HOURS}}]
)",
                                                                state.range(0) + 47),
                                                    "explore");
  const Variant reference;
  while (state.KeepRunning()) {
    const double before = cpu_seconds_of(RUSAGE_SELF);
    WorldJudge judge{reference, CheckLevel::all};
    const sim::SearchReport report = search_world(scenario, judge, stop_at_once);
    if (!report.is_complete) state.SkipWithError("an invariant broke");
    const auto states = static_cast<double>(report.states);
    state.counters["states"] = states;
    state.counters["s/state"] = (cpu_seconds_of(RUSAGE_SELF) - before) / states;
  }
}

// What `retsim eval` does for a history with a branch at every snapshot.
void expire_branches(benchmark::State& state) {
  VacuumRequest request{.now = new_year, .runner = Runner::expiry_call};
  for (std::int64_t index = 0; index < state.range(0); ++index) {
    const std::string id = std::to_string(index);
    request.table.snapshots.push_back({id, std::to_string(index - 1), new_year - 1h});
    request.table.refs[id] = {id};
  }
  const VacuumRules rules;
  while (state.KeepRunning()) benchmark::DoNotOptimize(decide(rules, request));
}

// Fixed work of the simulator's kind, by which runs on two machines can be compared.
void yardstick(benchmark::State& state) {
  while (state.KeepRunning()) {
    std::map<std::string, std::uint64_t> files;
    for (std::uint64_t index = 0; index < 1'000'000; ++index) {
      ++files[fmt::format("/db/t/data/p={}/write", index * index % 100'003)];
    }
    benchmark::DoNotOptimize(files);
  }
}

void once(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->Unit(benchmark::kMillisecond);
}

// A name is WORK/SERIES/SIZE, as bench/analyzer/compare.py reads it. The searches come first,
// because a process has only one peak of memory.
using enum sim::Reduction;
BENCHMARK_CAPTURE(search_with_spin, , "SPIN_REDUCED")
    ->Name("search/spin")
    ->ArgName("writers")
    ->Arg(6)
    ->Apply(once);
BENCHMARK_CAPTURE(search, , on)->Name("search/retsim")->ArgName("writers")->Arg(6)->Apply(once);
BENCHMARK_CAPTURE(search_with_spin, , "SPIN_FULL")
    ->Name("full-search/spin")
    ->ArgName("writers")
    ->Arg(6)
    ->Apply(once);
BENCHMARK_CAPTURE(search, , off)
    ->Name("full-search/retsim")
    ->ArgName("writers")
    ->Arg(6)
    ->Apply(once);
BENCHMARK(explore_rows)->Name("explore/retsim")->ArgName("rows")->Arg(40)->Arg(400)->Apply(once);
BENCHMARK(yardstick)->Name("explore/yardstick")->ArgName("rows")->Arg(400)->Apply(once);
BENCHMARK_CAPTURE(simulate, , fleet, CheckLevel::steps)
    ->Name("year/retsim")
    ->ArgName("tables")
    ->Arg(100)
    ->Arg(1'000)
    ->Apply(once);
BENCHMARK(yardstick)->Name("year/yardstick")->ArgName("tables")->Arg(1'000)->Apply(once);
BENCHMARK_CAPTURE(simulate, , hourly, CheckLevel::all)
    ->Name("hourly/retsim")
    ->ArgName("days")
    ->Arg(36)
    ->Arg(365)
    ->Arg(3'650)
    ->Apply(once);
BENCHMARK(yardstick)->Name("hourly/yardstick")->ArgName("days")->Arg(365)->Apply(once);
BENCHMARK(expire_branches)
    ->Name("expiry/retsim")
    ->ArgName("branches")
    ->Arg(1'000)
    ->Arg(10'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulate, , fleet, CheckLevel::steps)
    ->Name("large/retsim")
    ->ArgName("tables")
    ->Arg(10'000)
    ->Apply(once);

}  // namespace
}  // namespace retsim
