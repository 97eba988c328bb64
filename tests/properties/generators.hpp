#pragma once

// RapidCheck's header must come after Catch2's.
// clang-format off
#include "tests/support/catch.hpp"
#include <rapidcheck/catch.h>
// clang-format on

#include <cstdlib>
#include <ostream>

#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/random.hpp"
#include "properties/invariants/judge/promise.hpp"
#include "reports/stories/commands.hpp"
#include "reports/stories/retention.hpp"

// The gate's generators as RapidCheck generators, and how their values print in a counterexample.
namespace retsim {

// Seeded, unless RC_PARAMS says otherwise.
inline const bool has_parameters = setenv("RC_PARAMS", "seed=1 max_success=2000", 0) == 0;

// The reference, or the variant that RETSIM_VARIANT names.
inline const Variant& subject() {
  const char* name = std::getenv("RETSIM_VARIANT");
  static const Variant variant{name != nullptr ? name : "reference"};
  return variant;
}

// RapidCheck makes each of the generator's choices, and so can shrink them.
template <typename Generator>
auto gen_of(Generator generate) {
  struct RapidChoices final : Choices {
    std::int64_t between(std::int64_t low, std::int64_t high) override {
      return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
    }
  };
  return rc::gen::exec([generate] {
    RapidChoices choices;
    return generate(choices);
  });
}

inline rc::Gen<RetentionRequest> retention_runs() { return gen_of(any_retention_run); }
inline rc::Gen<VacuumInput> vacuum_runs() { return gen_of(any_vacuum); }
inline rc::Gen<ScheduleRequest> analyzer_tables() { return gen_of(any_schedule); }

inline rc::Gen<RetentionRequest> runs_just_before_a_clock_change() {
  return gen_of([](Choices& choices) {
    RetentionRequest run = any_retention_run(choices);
    const ZoneChange& one = choices.from(distinct_changes());
    run.policy.zone = one.zone;
    run.now = one.change.at - Duration{1};
    return run;
  });
}

struct Row {
  Instant happened_at;
};

// Within three periods or partitions of the oldest row that must stay, and often just beside it.
inline rc::Gen<Row> rows_near_the_cutoff(const RetentionRequest& run) {
  const Duration period = average_length(std::max(run.policy.granularity, run.partition_width()));
  return gen_of([period, promise = oldest_protected(run)](Choices& choices) {
    const Duration away =
        choices.one_in(2) ? choices.between(-6, 1) * period / 2 : Duration{choices.between(-1, 0)};
    return Row{std::max(promise + away, start_of_year_1 + std::chrono::days{2})};
  });
}

inline void showValue(const Row& row, std::ostream& out) {
  out << "a row of " << to_text(row.happened_at);
}
inline void showValue(const RetentionRequest& run, std::ostream& out) {
  out << explain_command(run, subject().flag());
}
inline void showValue(const VacuumInput& run, std::ostream& out) {
  out << "retsim explain vacuum " << subject().flag() << ' ' << vacuum_flags(run.request);
}
inline void showValue(const ScheduleRequest& table, std::ostream& out) {
  out << explain_command(table, subject().flag());
}

}  // namespace retsim
