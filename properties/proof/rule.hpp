#pragma once

#include <functional>

#include "model/quirks/formula/formula.hpp"
#include "properties/proof/symbolic/model.hpp"

namespace retsim::proof {

// A way to compute a cutoff, as the solver sees it and as it really runs.
struct Rule {
  std::function<symbolic::Term(const symbolic::RetentionRequest&)> cutoff;
  Variant variant;
};

Rule shipped_rule();
Rule formula_rule(const Formula& formula, const RetentionLayout& layout);

// The reference with another cutoff.
Variant variant_with(std::function<WallClock(const RetentionRequest&)> cutoff);

// `compute_cutoff` is a generic lambda, so that the solver and the replay run the same code.
template <typename ComputeCutoff>
Rule make_rule(ComputeCutoff compute_cutoff) {
  return {[compute_cutoff](const symbolic::RetentionRequest& request) {
            return symbolic::Solver::current().over_all_paths(
                [&] { return compute_cutoff(request).term(); });
          },
          variant_with(compute_cutoff)};
}

}  // namespace retsim::proof
