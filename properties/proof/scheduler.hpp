#pragma once

#include <span>
#include <vector>

#include "properties/proof/attempt.hpp"
#include "properties/proof/prove.hpp"

namespace retsim::proof {

// Whether most faults show in `layout`: its partitions are as wide as the policy's unit, as in most
// tables, or they are microsecond labels, where no rounding hides a small error.
constexpr bool is_priority_layout(const RetentionLayout& layout) {
  return layout.width == layout.granularity || layout.width == Unit::microsecond;
}

// Attempts the goals in parallel, and returns one attempt for each goal, in the order of `goals`.
//
// A goal that is not proved costs a search for a counterexample, and one fault in a rule fails
// hundreds of goals. So among goals with `fails_fast`, a counterexample skips all later goals.
// After a few unproved layouts of one claim, only the other claims continue, on the priority
// layouts. The number of threads does not change which goals are skipped.
std::vector<Attempt> attempt_goals(std::span<const Goal> goals,
                                   const symbolic::SolverOptions& solver_options,
                                   const ProofOptions& options);

}  // namespace retsim::proof
