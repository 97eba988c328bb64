// The whole proof, on rules with a planted fault.

#include "model/retention/cutoff.hpp"
#include "properties/proof/prove.hpp"
#include "properties/proof/scheduler.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace std::chrono_literals;

namespace {

// The shipped rule, but it keeps `extra_periods` more when the count is `faulty_count`.
proof::Rule make_miscounting_rule(std::int64_t faulty_count, std::int64_t extra_periods) {
  return proof::make_rule([=](auto request) {
    if (request.policy.count == faulty_count) request.policy.count += extra_periods;
    return cutoff_of(request, promise_of(request));
  });
}

// Returns the only finding of `result`.
Finding require_counterexample(const Result& result) {
  REQUIRE(verdict_of(result) == Verdict::fail);
  REQUIRE(result.findings.size() == 1);
  return result.findings.front();
}

proof::Attempt attempt_never_early(const proof::Rule& rule, const RetentionLayout& layout) {
  return proof::attempt({&rule, layout, &proof::claim::never_early}, {usual_solver_limit});
}

}  // namespace

TEST_CASE("the proof stops at its first counterexample, whatever the number of threads") {
  const int thread_count = GENERATE(1, 3);
  const Finding finding = require_counterexample(prove_rule(
      make_miscounting_rule(4321, -1), {.granularity = Unit::hour, .threads = thread_count}));
  CHECK(finding.invariant == Invariant::never_delete_early);
  CHECK(finding.failures == 1);
  CHECK(test::contains(finding.witness.command, "--keep 4321h"));
}

TEST_CASE("a rule that keeps too much at one count gets a counterexample") {
  const Finding finding = require_counterexample(prove_rule(
      make_miscounting_rule(4321, 2), {.granularity = Unit::hour, .kind = ColumnKind::label}));
  CHECK(finding.invariant == Invariant::bounded_over_retention);
  CHECK(test::contains(finding.witness.command, "--keep 4321h"));
}

TEST_CASE("a fault at one count is refuted on labels of any width") {
  const auto [unit, width, count] = GENERATE(table<Unit, Unit, std::int64_t>({
      {Unit::hour, Unit::microsecond, 77'777'777},
      {Unit::day, Unit::second, 4321},
      {Unit::year, Unit::year, 9990},
  }));
  const proof::Attempt attempt =
      attempt_never_early(make_miscounting_rule(count, -1), {unit, ColumnKind::label, width});
  REQUIRE(attempt.finding.has_value());
  CHECK(test::contains(attempt.finding->witness.command, "--keep " + std::to_string(count)));
}

TEST_CASE("a cutoff that is 1 us late gets a counterexample, though most layouts round it away") {
  const proof::Rule rule = proof::make_rule(
      [](const auto& request) { return cutoff_of(request, promise_of(request) + 1us); });
  CHECK(require_counterexample(prove_rule(rule, {})).invariant == Invariant::never_delete_early);
}

TEST_CASE("a claim is skipped after three unproved layouts, and other claims continue") {
  using enum proof::Attempt::Outcome;
  // An overflow has no counterexample to replay.
  const proof::Rule rule = proof::make_rule([](const auto& request) {
    return round_down(utc_reading(request.now - request.policy.count * 24h), Unit::hour);
  });
  const RetentionLayout layout{Unit::hour, ColumnKind::instant, Unit::hour};
  std::vector<proof::Goal> goals(
      5,
      {.rule = &rule, .layout = layout, .claim = &proof::claim::no_overflow, .fails_fast = true});
  goals.back().claim = &proof::claim::whole_partitions;
  std::vector<proof::Attempt::Outcome> outcomes;
  for (const auto& attempt : proof::attempt_goals(goals, {usual_solver_limit}, {.threads = 4})) {
    outcomes.push_back(attempt.outcome);
  }
  CHECK(outcomes == std::vector{unconfirmed, unconfirmed, unconfirmed, skipped, proved});
}
