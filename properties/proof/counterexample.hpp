#pragma once

#include <optional>
#include <string>

#include "properties/proof/run.hpp"
#include "properties/result.hpp"

// From "the solver cannot rule it out" to a run that really fails. Nothing is given back unless the
// ordinary build has run it, and the gate's own judge has found it at fault. These functions
// need a current Solver, whose should_stop interrupts them.
namespace retsim::proof {

// The most familiar failure around real clock changes, and on ordinary days, under small counts.
std::optional<Finding> search_real_zones(const Variant& variant, const RetentionLayout& layout,
                                         Invariant invariant);

// The same search with the count of the solver's `example`, and also near its time.
std::optional<Finding> search_near_example(const Run& run, const z3::model& example,
                                           const Variant& variant, Invariant invariant);

struct Counterexample {
  std::optional<Finding> in_real_zone;
  std::string in_invented_zone;  // The zone, the run and the loss, or "".
};
// Asks the solver for a run in which `fails` holds, in a real zone if it can. The run's theory is
// of no further use.
Counterexample solve_for_failure(const Run& run, const Term& fails, const Variant& variant,
                                 Invariant invariant);

}  // namespace retsim::proof
