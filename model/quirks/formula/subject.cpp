#include <fmt/core.h>

#include "base/text.hpp"
#include "model/quirks/formula/formula.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

std::string step_name(const Formula::Step& step, std::int64_t count) {
  switch (step.operation) {
    case Formula::Operation::local:
      return "local";
    case Formula::Operation::utc:
      return "utc";
    case Formula::Operation::settled:
      return "settled";
    case Formula::Operation::instant:
      return "instant";
    case Formula::Operation::trunc:
      return fmt::format("trunc to the {}", name_of(step.unit));
    case Formula::Operation::add:
      break;
  }
  const std::int64_t units = count * step.per_count + step.constant;
  return count_of(static_cast<std::uint64_t>(std::abs(units)), name_of(step.unit)) +
         (units > 0 ? " later" : " earlier");
}

void explain_formula(const Formula& formula, const RetentionRequest& request, Derivation& facts) {
  facts.push_back({"formula", formula.text});
  WallClock value = utc_reading(request.now);
  for (const Formula::Step& step : formula.steps) {
    value = after_step(step, value, request);
    facts.push_back({step_name(step, request.policy.count),
                     step.gives_instant ? to_text(as_if_utc(value)) : to_text(value)});
  }
}

}  // namespace

Variant formula_variant(const Formula& formula, const RetentionLayout& layout) {
  Rules rules;
  rules.retention.delete_cutoff = [formula, layout, reference = rules.retention.delete_cutoff](
                                      const RetentionRequest& request, Derivation* derivation) {
    if (layout_of(request) != layout) return reference(request, derivation);
    if (derivation != nullptr) explain_formula(formula, request, *derivation);
    return Cutoff{.value = column_value(request, cutoff_of(formula, request))};
  };
  return {"the formula",
          fmt::format("--formula {} --unit {} --column {}", shell_word(formula.text),
                      name_of(layout.granularity), name_of(layout.kind)),
          std::move(rules)};
}

}  // namespace retsim
