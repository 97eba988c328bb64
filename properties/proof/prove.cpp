#include "properties/proof/prove.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/text.hpp"
#include "base/version.hpp"
#include "properties/proof/attempt.hpp"
#include "properties/proof/grounds.hpp"
#include "properties/proof/mutants.hpp"
#include "properties/proof/scheduler.hpp"

namespace retsim {
namespace proof {
namespace {

using Claims = std::span<const Claim* const>;
constexpr Claims safety_claims = Claims{all_claims}.first(2);

std::vector<RetentionLayout> layouts_in(const ProofOptions& options) {
  constexpr std::array policy_units{Unit::hour, Unit::day, Unit::month, Unit::year};
  constexpr std::array label_only_units{Unit::microsecond, Unit::millisecond, Unit::second,
                                        Unit::minute, Unit::quarter};
  std::vector<RetentionLayout> layouts;
  for (const Unit unit : policy_units) {
    // Microsecond labels come first, because they refute a small error that other layouts can
    // neither prove nor refute.
    for (const Unit width : label_only_units) layouts.push_back({unit, ColumnKind::label, width});
    for (const auto kind : {ColumnKind::instant, ColumnKind::wall_clock, ColumnKind::label}) {
      for (const Unit width : policy_units) layouts.push_back({unit, kind, width});
    }
  }
  std::erase_if(layouts, [&](const RetentionLayout& layout) {
    return options.granularity.value_or(layout.granularity) != layout.granularity ||
           options.kind.value_or(layout.kind) != layout.kind;
  });
  return layouts;
}

constexpr std::string_view interrupted_gap = "The proof was interrupted before it finished.";
constexpr std::string_view skipped_gap = "The proof skipped some of its work after a claim failed.";

// Latches `options.should_stop`, so that every thread sees it once any thread has.
symbolic::SolverOptions make_solver_options(const ProofOptions& options) {
  if (!options.should_stop) return {options.limit};
  return {options.limit, [&options, is_stopped = std::make_shared<std::atomic<bool>>()] {
            if (!*is_stopped && options.should_stop()) *is_stopped = true;
            return is_stopped->load();
          }};
}

std::string gap_text(const Goal& goal, const Attempt& attempt) {
  const std::string what = fmt::format("that {}, for {}", goal.claim->name, to_text(goal.layout));
  switch (attempt.outcome) {
    case Attempt::Outcome::refuted_in_invented_zone:
      return fmt::format(
          "It is not proved {}. No real zone was found in which it fails, but it fails in a zone "
          "that does not exist yet. {}",
          what, attempt.invented);
    case Attempt::Outcome::unconfirmed:
      return fmt::format(
          "It is not proved {}, though no run was found in which it fails. The solver cannot rule "
          "out a failure with a count of {}.",
          what, attempt.candidate_count);
    case Attempt::Outcome::vacuous:
      return fmt::format("The proof {}, is vacuous: a path of the rule deletes nothing.", what);
    case Attempt::Outcome::interrupted:
      return std::string{interrupted_gap};
    case Attempt::Outcome::skipped:
      return std::string{skipped_gap};
    default:
      return fmt::format("The solver gave up on proving {}. Try a higher --limit.", what);
  }
}

// Adds what came of one claim in every layout. A gap is told for the first layout that has it.
std::optional<Coverage> add_attempts(std::span<const Goal> goals, std::span<Attempt> attempts,
                                     Result& result) {
  Coverage coverage{.invariants = {goals.front().claim->invariant}};
  std::set<Attempt::Outcome> told;
  for (std::size_t index = 0; index < goals.size(); ++index) {
    Attempt& attempt = attempts[index];
    if (attempt.outcome == Attempt::Outcome::proved) {
      ++coverage.totals["layouts"];
      if (attempt.paths == 0) continue;
      coverage.totals["paths"] += attempt.paths;
      coverage.totals["paths that delete a row"] += attempt.deleting_paths;
    } else if (attempt.finding) {
      add_finding(result, std::move(*attempt.finding));
    } else if (told.insert(attempt.outcome).second) {
      result.gaps.insert(gap_text(goals[index], attempt));
    }
  }
  return coverage.totals["layouts"] == goals.size() ? std::optional{coverage} : std::nullopt;
}

void add_mutant(const Mutant& mutant, const Attempt& attempt, Result& result) {
  using enum Attempt::Outcome;
  const Attempt::Outcome outcome = attempt.outcome;
  const bool is_caught = outcome == refuted || outcome == refuted_in_invented_zone ||
                         (outcome == unconfirmed && mutant.claim == &claim::no_overflow);
  if (is_caught) {
    result.self_tests[std::string{mutant.name}] = {mutant.claim->invariant, true};
  } else if (outcome == interrupted || outcome == skipped) {
    result.gaps.emplace(outcome == skipped ? skipped_gap : interrupted_gap);
  } else {
    result.gaps.insert(fmt::format("The planted fault {} was not refuted.", mutant.name));
  }
}

struct Plan {
  const Rule& rule;
  std::vector<RetentionLayout> layouts;
  Claims claims;
  std::span<const Mutant> mutants;
  bool is_formula = false;
};

std::vector<Goal> goals_of(const Plan& plan, bool is_grounded) {
  std::vector<Goal> goals;
  for (const Claim* claim : plan.claims) {
    for (const RetentionLayout& layout : plan.layouts) {
      // A broken contract hides a fault from the solver, and the judge asks more of a formula than
      // the claims do.
      goals.push_back({.rule = &plan.rule,
                       .layout = layout,
                       .claim = claim,
                       .checks_paths = claim == &claim::never_early && !plan.is_formula,
                       .always_searches = plan.is_formula || !is_grounded,
                       .fails_fast = !plan.is_formula});
    }
  }
  for (const Mutant& mutant : plan.mutants) {
    goals.push_back({&mutant.rule, mutant.layout, mutant.claim});
  }
  return goals;
}

std::string scope_text(const std::vector<RetentionLayout>& layouts) {
  return fmt::format("for every microsecond, count and zone, and {}",
                     layouts.size() == 1 ? to_text(layouts.front())
                                         : fmt::format("{} layouts of policy, column and partition",
                                                       layouts.size()));
}

// Nothing counts as proved unless the grounds hold and nothing overflows, and a claim only together
// with the others of its invariant.
Result carry_out(Plan plan, const ProofOptions& options) {
  const symbolic::SolverOptions solver_options = make_solver_options(options);
  Result grounds;
  try {
    grounds = check_grounds(solver_options);
  } catch (const symbolic::Interrupted&) {
    return {.gaps = {std::string{interrupted_gap}}};
  }
  InvariantSet unproved;
  if (!grounds.gaps.empty()) {
    // No claim can be proved, so only the search for a counterexample remains.
    unproved = InvariantSet::all();
    plan.mutants = {};
    if (!plan.is_formula) std::erase_if(plan.layouts, std::not_fn(is_priority_layout));
  }
  const std::vector<Goal> goals = goals_of(plan, grounds.gaps.empty());
  std::vector<Attempt> attempts = attempt_goals(goals, solver_options, options);

  Result result = std::move(grounds);
  std::vector<std::pair<const Claim*, Coverage>> proved;
  std::size_t next = 0;
  for (const Claim* claim : plan.claims) {
    const std::size_t count = plan.layouts.size();
    const auto coverage = add_attempts(std::span{goals}.subspan(next, count),
                                       std::span{attempts}.subspan(next, count), result);
    next += count;
    if (coverage) {
      proved.emplace_back(claim, *coverage);
    } else {
      unproved =
          claim == &claim::no_overflow ? InvariantSet::all() : unproved.with({claim->invariant});
    }
  }
  for (const Mutant& mutant : plan.mutants) add_mutant(mutant, attempts[next++], result);

  std::vector<std::string> names;
  for (auto& [claim, coverage] : proved) {
    if (unproved.has(claim->invariant)) continue;
    coverage.bounds = fmt::format("{} Proved {}.", claim->statement, scope_text(plan.layouts));
    coverage.brief = names.emplace_back(claim->name);
    result.coverage[fmt::format("proof that {}", claim->name)] = std::move(coverage);
  }
  if (names.empty()) return result;
  result.notes.insert(fmt::format("Proved {}: {}. All else is only tested.",
                                  scope_text(plan.layouts), join(names, "; ")));
  result.notes.insert(hypotheses_text());
  return result;
}

// An invariant's cases are the layouts for which it is proved or refuted.
Result as_a_run(Result result, const Plan& plan) {
  result.run = {.command = "prove",
                .subject = plan.rule.variant.name(),
                .subject_flag = plan.rule.variant.flag(),
                .retsim_version = std::string{retsim_version()},
                .tzdata_version = tzdata_version(),
                .may_skip_invariants = true};
  for (const Claim* claim : plan.claims) result.run.selected.add(claim->invariant);
  for (const auto& [method, coverage] : result.coverage) {
    result.cases[coverage.invariants.list().front()] = plan.layouts.size();
  }
  for (const Finding& finding : result.findings)
    result.cases[finding.invariant] += finding.failures;
  return result;
}

}  // namespace
}  // namespace proof

Result prove_rule(const proof::Rule& rule, const ProofOptions& options) {
  const proof::Plan plan{rule, proof::layouts_in(options), proof::all_claims, proof::mutants()};
  return as_a_run(carry_out(plan, options), plan);
}

Result prove_reference(const ProofOptions& options) {
  return prove_rule(proof::shipped_rule(), options);
}

Result prove_invariants(const ProofOptions& options, InvariantSet invariants) {
  std::vector<const proof::Claim*> claims;
  for (const proof::Claim* claim : proof::all_claims) {
    // Every other claim depends on the absence of overflow.
    if (invariants.has(claim->invariant) || claim == &proof::claim::no_overflow)
      claims.push_back(claim);
  }
  if (claims == std::vector{&proof::claim::no_overflow} && !invariants.has(claims[0]->invariant)) {
    return {};
  }
  const proof::Rule rule = proof::shipped_rule();
  return proof::carry_out({rule, proof::layouts_in(options), claims}, options);
}

Result prove_formula(const Formula& formula, const RetentionLayout& layout,
                     const ProofOptions& options) {
  const proof::Rule rule = proof::formula_rule(formula, layout);
  proof::Plan plan{rule, {layout}, proof::safety_claims, {}, true};
  Result safety = as_a_run(carry_out(plan, options), plan);
  if (verdict_of(safety) != Verdict::pass) return safety;
  plan.claims = proof::all_claims;
  return as_a_run(carry_out(plan, options), plan);
}

}  // namespace retsim
