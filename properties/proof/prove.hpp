#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/progress.hpp"
#include "model/quirks/formula/formula.hpp"
#include "properties/result.hpp"

// Proves retention for every instant, count and zone, with Z3. docs/proof.md says how. Each claim
// that is proved is a method in the result's coverage, named "proof that ...".
namespace retsim {

namespace proof {
struct Rule;
}

inline constexpr std::uint32_t usual_solver_limit = 2'000'000;
// Lower, because a reviewer is waiting, and the steps of a hard query get slower as it goes on.
inline constexpr std::uint32_t formula_solver_limit = 400'000;

struct ProofOptions {
  // Only layouts with this unit, and with this kind of column.
  std::optional<Unit> granularity;
  std::optional<ColumnKind> kind;
  std::uint32_t limit = usual_solver_limit;  // The solver's steps for each query.
  int threads = 0;                           // 0 for one on each core.
  Progress on_progress = no_progress;
  // May be empty. It is polled often, from several threads at once. Once it has returned true, the
  // proof interrupts its queries, and returns its findings so far with a gap.
  std::function<bool()> should_stop;
};

// Every claim about `rule`, and the refutation of the planted faults. It stops at the first
// counterexample.
Result prove_rule(const proof::Rule& rule, const ProofOptions& options);
// The same for the shipped rule.
Result prove_reference(const ProofOptions& options);
// Only the claims of `invariants`, and without a count of cases, for merging into the gate's
// result.
Result prove_invariants(const ProofOptions& options, InvariantSet invariants);
// Never-delete-early and, only if that is proved, the other claims.
Result prove_formula(const Formula& formula, const RetentionLayout& layout,
                     const ProofOptions& options);

}  // namespace retsim
