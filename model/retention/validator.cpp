#include "model/retention/validator.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {

void require_count_in_range(const RetentionPolicy& policy) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (policy.count >= 1 && policy.count <= most) return;
  throw Error{fmt::format("the policy keeps {} {}s. Give a count from 1 to {}.", policy.count,
                          name_of(policy.granularity), most)};
}

void admit(const RetentionRules& rules, const RetentionRequest& request) {
  require_count_in_range(request.policy);
  if (request.column.kind == ColumnKind::label) {
    const Pattern& pattern = request.column.pattern;
    if (!pattern.flaw().empty()) {
      throw Error{fmt::format(
          "pattern {} is not valid: {}. Use java.time's letters, as in 'yyyy-MM-dd-HH'.",
          in_quotes(pattern.text()), pattern.flaw())};
    }
    rules.admit_pattern(request);
  }
  rules.admit_zone(request);
}

void require_sortable_pattern(const RetentionRequest& request) {
  const Pattern& pattern = request.column.pattern;
  if (pattern.disorder().empty()) return;
  const bool is_quoted = pattern.parts().size() == 1 && pattern.text().starts_with('\'');
  throw Error{fmt::format("labels of pattern {} do not sort in time order: {}. {}",
                          in_quotes(pattern.text()), pattern.disorder(),
                          is_quoted ? "Remove the quotes around it."
                                    : "Go from the year down, as in 'yyyy-MM-dd-HH'.")};
}

void require_one_zone(const RetentionRequest& request) {
  const auto& zone = request.policy.zone;
  const Pattern& pattern = request.column.pattern;
  if (!zone || request.column.kind != ColumnKind::label || !pattern.carries_zone()) return;
  throw Error{fmt::format(
      "the policy sets time zone '{}', but pattern {} carries a zone of its own. Drop the policy's "
      "zone, or the pattern's.",
      zone->id(), in_quotes(pattern.text()))};
}

}  // namespace retsim
