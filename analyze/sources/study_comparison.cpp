#include "analyze/sources/study_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

template <typename Table>
std::optional<std::string> describe_list_difference(const std::vector<Table>& left,
                                                    const std::vector<Table>& right,
                                                    Instant Table::* time) {
  const auto get_key = [&](const Table& table) {
    const auto& [uuid, database, name] = table.names;
    return std::tuple{uuid, database, name, table.reason, table.*time};
  };
  const auto [in_left, in_right] = std::ranges::mismatch(left, right, {}, get_key, get_key);
  if (in_left == left.end() && in_right == right.end()) return std::nullopt;
  // At the first mismatch, the longer list is the one that may have an extra table.
  const Table& table = left.size() >= right.size() ? *in_left : *in_right;
  return fmt::format("the result differs for table_uuid {}", in_quotes(table.names.uuid));
}

}  // namespace

std::optional<std::string> describe_difference(const StudyOutcome& left,
                                               const StudyOutcome& right) {
  if (!left && !right) return std::nullopt;
  if (!left || !right) return "only one of them has a result";
  for (const auto& [first, second] :
       std::views::zip(left->analysis.outcomes, right->analysis.outcomes)) {
    if (auto difference =
            describe_list_difference(first.scheduled, second.scheduled, &ScheduledTable::due_since))
      return difference;
    if (auto difference =
            describe_list_difference(first.stalled, second.stalled, &StalledTable::since))
      return difference;
    if (first.tables_by_reason != second.tables_by_reason) return "the counts by reason differ";
  }
  if (left->name != right->name || left->derivations != right->derivations)
    return "the explanations differ";
  return std::nullopt;
}

}  // namespace retsim::optimizer
