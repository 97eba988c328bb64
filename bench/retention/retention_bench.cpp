#include <benchmark/benchmark.h>
#include <cctz/time_zone.h>

#include "properties/gate/task.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr const char* zone_name = "America/Los_Angeles";
constexpr Duration century = 36'500 * 24h;

// Wanders over a century in steps that share no factor with a day.
Instant next_instant(Instant now) {
  return Instant{(now.time_since_epoch() + 86'399'999'983us) % century};
}

void cutoff(benchmark::State& state, const char* variant, const char* keep, const char* pattern) {
  const RetentionRules rules = Variant{variant}.rules().retention;
  RetentionRequest request;
  request.policy = parse_keep(keep);
  request.policy.zone = Zone::named(zone_name);
  if (pattern != nullptr) request.column = {.kind = ColumnKind::label, .pattern = Pattern{pattern}};
  for ([[maybe_unused]] auto iteration : state) {
    request.now = next_instant(request.now);
    benchmark::DoNotOptimize(decide(rules, request));
  }
}

// The peer: 30 days in Los Angeles as one would write it by hand, blind to the rare cases.
void cutoff_by_cctz(benchmark::State& state, bool as_label) {
  cctz::time_zone zone;
  cctz::load_time_zone(zone_name, &zone);
  Instant now;
  for ([[maybe_unused]] auto iteration : state) {
    now = next_instant(now);
    const auto promise = cctz::convert(cctz::civil_day{cctz::convert(now, zone)} - 30, zone);
    if (as_label) {
      benchmark::DoNotOptimize(cctz::format("%Y-%m-%d", promise, zone));
    } else {
      benchmark::DoNotOptimize(std::chrono::floor<std::chrono::days>(promise));
    }
  }
}

// Every task of the sweep, decided and judged, on one thread.
void sweep(benchmark::State& state, const char* variant) {
  const std::vector<Task> tasks = sweep_tasks(Effort::quick);
  const Blame blame{Variant{variant}};
  std::int64_t cases = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (const Task& task : tasks) {
      cases += static_cast<std::int64_t>(task.run(blame).cases.at(Invariant::never_delete_early));
    }
  }
  state.SetItemsProcessed(cases);
}

BENCHMARK_CAPTURE(cutoff, instant, "reference", "30d", nullptr);
BENCHMARK_CAPTURE(cutoff_by_cctz, instant, false);
BENCHMARK_CAPTURE(cutoff, label, "reference", "30d", "yyyy-MM-dd");
BENCHMARK_CAPTURE(cutoff_by_cctz, label, true);
BENCHMARK_CAPTURE(cutoff, hourly_label, "reference", "36h", "yyyy-MM-dd-HH");
BENCHMARK_CAPTURE(cutoff, openhouse_label, "openhouse", "30d", "yyyy-MM-dd");
BENCHMARK_CAPTURE(sweep, reference, "reference")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(sweep, openhouse, "openhouse")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace retsim

BENCHMARK_MAIN();
