#include "properties/proof/rule.hpp"

#include "model/retention/cutoff.hpp"

namespace retsim::proof {

using symbolic::Solver;

// The two halves are followed apart, so that their paths add up and do not multiply.
Rule shipped_rule() {
  return {
      [](const symbolic::RetentionRequest& request) {
        const symbolic::Instant promise{
            Solver::current().over_all_paths([&] { return promise_of(request).term(); })};
        return Solver::current().over_all_paths([&] { return cutoff_of(request, promise).term(); });
      },
      variant_with(
          [](const RetentionRequest& request) { return cutoff_of(request, promise_of(request)); })};
}

Rule formula_rule(const Formula& formula, const RetentionLayout& layout) {
  return {
      [formula](const symbolic::RetentionRequest& request) {
        return Solver::current().over_all_paths([&] { return cutoff_of(formula, request).term(); });
      },
      formula_variant(formula, layout)};
}

Variant variant_with(std::function<WallClock(const RetentionRequest&)> cutoff) {
  Rules rules;
  rules.retention.delete_cutoff = [cutoff = std::move(cutoff)](const RetentionRequest& request,
                                                               Derivation* /*derivation*/) {
    return Cutoff{.value = column_value(request, cutoff(request))};
  };
  const Variant reference;
  return {reference.name(), reference.flag(), std::move(rules)};
}

}  // namespace retsim::proof
