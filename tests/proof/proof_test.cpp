#include <atomic>
#include <limits>

#include "model/retention/cutoff.hpp"
#include "model/time/time_text.hpp"
#include "model/time/zone_database.hpp"
#include "properties/proof/attempt.hpp"
#include "properties/proof/grounds.hpp"
#include "properties/proof/prove.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace std::chrono_literals;
using Outcome = proof::Attempt::Outcome;

TEST_CASE("the rule that the solver sees computes what the ordinary build does") {
  using symbolic::number;
  const proof::Rule rule = proof::shipped_rule();
  for (const auto& [name, moment] : {std::pair{"Pacific/Apia", "2011-12-30T10:00Z"},
                                     std::pair{"America/Goose_Bay", "2010-11-07T03:01Z"},
                                     std::pair{"Europe/Athens", "1916-07-27T22:26:08Z"}}) {
    const Zone zone = Zone::named(name);
    const Instant change = parse_instant(moment);
    REQUIRE(zone.span_at(change).begin == change);
    for (const Unit unit : {Unit::hour, Unit::day}) {
      const RetentionLayout layout{unit, ColumnKind::label, Unit::minute};
      symbolic::Theory theory{{usual_solver_limit}};
      const symbolic::Term now = symbolic::unknown("now");
      const symbolic::Term cutoff = rule.cutoff({.now = symbolic::Instant{now},
                                                 .policy = {1, unit, {&theory.zone}},
                                                 .column = request_for(layout, {}, 1, zone).column,
                                                 .width = layout.width});
      const symbolic::ShortZone one_change{1};
      const auto& [at, before, after] = one_change.changes.front();
      theory.solver.assume(theory.zone.is(one_change));
      theory.solver.assume(at == number(change) && before == number(zone.offset_at(change - 1s)) &&
                           after == number(zone.offset_at(change)));
      for (const Duration since : std::vector<Duration>{-30s, 0s, 59min, 24h - 1us}) {
        const RetentionRequest request = request_for(layout, change + since, 1, zone);
        const symbolic::Term agrees = cutoff == number(cutoff_of(request, promise_of(request)));
        CAPTURE(zone.id(), to_text(request.now), name_of(unit));
        CHECK(theory.solver.example_of(now == number(request.now) && agrees).has_value());
        CHECK_FALSE(theory.solver.example_of(now == number(request.now) && !agrees).has_value());
      }
    }
  }
}

TEST_CASE("a proof from contradictory assumptions is vacuous") {
  proof::Rule rule = proof::shipped_rule();
  const proof::Goal goal{
      &rule, {Unit::hour, ColumnKind::instant, Unit::hour}, &proof::claim::never_early, true};
  CHECK(attempt(goal, {usual_solver_limit}).outcome == Outcome::proved);

  // Wrong only on the paths that lead up to a change.
  rule.cutoff = [shipped = rule.cutoff](const symbolic::RetentionRequest& request) {
    symbolic::Term cutoff = shipped(request);
    const symbolic::Term now = request.now.term();
    symbolic::Solver::current().assume(request.policy.zone.any->span_at(now).end >
                                       now + symbolic::number(1h));
    return cutoff;
  };
  CHECK(attempt(goal, {usual_solver_limit}).outcome == Outcome::vacuous);
}

TEST_CASE("a counterexample that the ordinary build does not repeat is not shown") {
  proof::Rule rule = proof::shipped_rule();
  rule.cutoff = [](const symbolic::RetentionRequest& request) { return request.now.term(); };
  const proof::Attempt tried = proof::attempt(
      {&rule, {Unit::hour, ColumnKind::instant, Unit::hour}, &proof::claim::never_early},
      {usual_solver_limit});
  CHECK(tried.outcome == Outcome::unconfirmed);
  CHECK_FALSE(tried.finding.has_value());
  CHECK(tried.candidate_count >= 1);
}

TEST_CASE("each hypothesis about zones can fail") {
  using Broken = std::vector<std::string>;
  const auto broken_by = [](std::chrono::seconds first, std::vector<OffsetChange> changes) {
    return proof::hypotheses_broken_by(invented_zone(first, std::move(changes)));
  };
  const Instant noon = parse_instant("2030-06-01T12:00Z");
  CHECK(broken_by(-12h, {{noon, -12h, 12h}, {noon + 24h, 12h, -12h}}).empty());
  CHECK(broken_by(24h, {}) == Broken{"has offsets under 24 h"});
  CHECK(broken_by(14h, {{noon, 14h, -12h}}) == Broken{"jumps by at most 24 h"});
  CHECK(broken_by(0h, {{noon, 0h, 1h}, {noon + 23h, 1h, 2h}}) ==
        Broken{"leaves at least 24 h between changes"});
  CHECK(broken_by(-12h, {{noon, -12h, 12h}, {noon + 48h, 12h, -12h}, {noon + 96h, -12h, 12h}}) ==
        Broken{"skips at most one date"});
}

TEST_CASE("should_stop interrupts a running query") {
  std::atomic<int> poll_count = 0;
  // The first poll precedes the query, so a later one must interrupt it.
  symbolic::Solver solver{
      {std::numeric_limits<std::int32_t>::max(), [&] { return ++poll_count > 2; }}};
  // The pigeonhole principle takes the solver exponential time.
  constexpr int hole_count = 30;
  std::vector<symbolic::Term> pigeons;
  for (int index = 0; index <= hole_count; ++index) {
    const symbolic::Term pigeon = symbolic::unknown("pigeon " + std::to_string(index));
    solver.assume(pigeon >= 1 && pigeon <= hole_count);
    for (const symbolic::Term& other : pigeons) solver.assume(pigeon < other || pigeon > other);
    pigeons.push_back(pigeon);
  }
  CHECK_THROWS_AS(solver.example_of(symbolic::truth(true)), symbolic::Interrupted);
}

TEST_CASE("an interrupted proof has no verdict") {
  // 0 interrupts the lemmas. should_stop returns true only once.
  const std::uint64_t stop_after_goals = GENERATE(0U, 2U);
  std::atomic<std::uint64_t> done_count = 0;
  std::atomic<bool> has_fired = false;
  const Result result = prove_reference(
      {.threads = 1,
       .on_progress = [&](std::uint64_t done, std::uint64_t) { done_count = done; },
       .should_stop = [&] { return done_count == stop_after_goals && !has_fired.exchange(true); }});
  CHECK(done_count == stop_after_goals);
  CHECK(verdict_of(result) == Verdict::unknown);
  CHECK(result.coverage.empty());
  CHECK(result.gaps == std::set<std::string>{"The proof was interrupted before it finished."});
}

TEST_CASE("the gate's proof covers the claims of the selected invariants") {
  const Result result = prove_invariants({.granularity = Unit::hour, .kind = ColumnKind::label},
                                         {Invariant::idempotent});
  CHECK(result.gaps.empty());
  CHECK(result.coverage.size() == 2);
  CHECK(result.coverage.contains("proof that nothing overflows"));
  CHECK(result.coverage.at("proof that a larger count never deletes more").totals.at("layouts") ==
        result.coverage.at("proof that nothing overflows").totals.at("layouts"));
  CHECK(prove_invariants({}, {Invariant::gated}).coverage.empty());
}
