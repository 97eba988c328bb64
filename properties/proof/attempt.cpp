#include "properties/proof/attempt.hpp"

#include "properties/proof/counterexample.hpp"

namespace retsim::proof {
namespace {

using Outcome = Attempt::Outcome;

// Errs towards yes, by a few periods.
Term reaches_back_to_year_1(const Run& run) {
  const Unit unit = run.layout.granularity;
  const Duration longest =
      unit > Unit::day ? std::chrono::days{31 * symbolic::months_per(unit)} : average_length(unit);
  return run.now - (run.count + 3) * symbolic::number(longest) <
         symbolic::number(start_of_year_1 + std::chrono::days{7});
}

// Contradictory assumptions would prove anything, and then no path could delete a row.
Attempt check_paths(const Run& run) {
  symbolic::Solver& solver = run.theory.solver;
  Attempt checked{.outcome = Outcome::proved};
  const Term deletes = run.deletes(run.any_row("row"));
  for (const std::vector<Term>& paths : solver.paths()) {
    // The first half of the rule can put a path of the second out of reach, such as to year 9999.
    const bool may_be_unreachable = &paths != &solver.paths().front();
    for (const Term& path : paths) {
      if (solver.example_of(path && deletes)) {
        ++checked.deleting_paths;
      } else if (!solver.example_of(path)) {
        if (may_be_unreachable) continue;
        return {Outcome::vacuous};
      } else if (solver.example_of(path && !reaches_back_to_year_1(run))) {
        return {Outcome::vacuous};
      }
      ++checked.paths;
    }
  }
  if (checked.deleting_paths == 0) checked.outcome = Outcome::vacuous;
  return checked;
}

Attempt proved(const Goal& goal, const Run& run) {
  return goal.checks_paths ? check_paths(run) : Attempt{Outcome::proved};
}

Attempt refuted_by(Finding finding) { return {Outcome::refuted, std::move(finding)}; }

Attempt make_unconfirmed(const Run& run, const z3::model& example) {
  return {.outcome = Outcome::unconfirmed,
          .candidate_count = symbolic::value_in(example, run.count)};
}

// An overflow is undefined behaviour, so a replay would show nothing.
bool can_replay(const Goal& goal) { return goal.claim != &claim::no_overflow; }

std::optional<Finding> search(const Goal& goal) {
  if (!can_replay(goal)) return {};
  return search_real_zones(goal.rule->variant, goal.layout, goal.claim->invariant);
}

Attempt ask_solver(const Goal& goal, symbolic::Theory& theory) {
  const Run run{theory, *goal.rule, goal.layout};
  const Term fails = !goal.claim->holds(run);
  const std::optional<z3::model> first_example = theory.solver.example_of(fails);
  if (!first_example) return proved(goal, run);
  if (!can_replay(goal)) return make_unconfirmed(run, *first_example);
  if (auto finding = search(goal)) return refuted_by(std::move(*finding));
  theory.calendar.assume_distances();
  const std::optional<z3::model> example = theory.solver.example_of(fails);
  if (!example) return proved(goal, run);
  if (auto finding =
          search_near_example(run, *example, goal.rule->variant, goal.claim->invariant)) {
    return refuted_by(std::move(*finding));
  }
  auto [real, invented] = solve_for_failure(run, fails, goal.rule->variant, goal.claim->invariant);
  if (real) return refuted_by(std::move(*real));
  if (invented.empty()) return make_unconfirmed(run, *example);
  return {.outcome = Outcome::refuted_in_invented_zone, .invented = std::move(invented)};
}

Attempt solve_and_search(const Goal& goal, symbolic::Theory& theory) {
  Attempt tried;
  try {
    tried = ask_solver(goal, theory);
  } catch (const symbolic::GaveUp&) {
    tried.outcome = Outcome::gave_up;
  }
  const bool is_unsearched = tried.outcome == Outcome::proved || tried.outcome == Outcome::gave_up;
  if (goal.always_searches && is_unsearched) {
    if (auto finding = search(goal)) return refuted_by(std::move(*finding));
  }
  return tried;
}

}  // namespace

Attempt attempt(const Goal& goal, const symbolic::SolverOptions& options) {
  if (options.should_stop && options.should_stop()) return {Outcome::interrupted};
  try {
    symbolic::Theory theory{options};
    return solve_and_search(goal, theory);
  } catch (const symbolic::Interrupted&) {
    return {Outcome::interrupted};
  }
}

}  // namespace retsim::proof
