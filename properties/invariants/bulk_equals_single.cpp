#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "properties/invariants/judge/schedule.hpp"

namespace retsim {
namespace {

constexpr ViolationKind row_order_matters{"the order of the rows changed the decision"};
constexpr ViolationKind bulk_differs{"the bulk loop selected other tables"};

void row_order_changes_nothing(const ReorderedRows& rows, Judge& judge) {
  judge.tested();
  if (rows.inserted == rows.inserted_in_reverse) return;
  judge.violated(row_order_matters, "The same rows in reverse order get the opposite decision.");
}

std::string table_names(const std::vector<Selection>& selected, const FleetRequest& fleet) {
  std::vector<std::string> names;
  for (const Selection& one : selected) {
    const auto table = std::ranges::find(fleet.tables, one.table_uuid, &FleetTable::uuid);
    names.push_back(table == fleet.tables.end() ? one.table_uuid
                                                : table->database + '.' + table->name);
  }
  return names.empty() ? "nothing" : join(names, ", ");
}

void bulk_loop_selects_the_same_tables(const FleetSelection& pass, Judge& judge) {
  judge.tested();
  if (pass.in_bulk == pass.singly) return;
  judge.violated(bulk_differs,
                 fmt::format("The bulk loop selects {}{}, but the one-table rule selects {}.",
                             table_names(pass.in_bulk, pass.fleet),
                             pass.is_reversed ? " from reversed rows" : "",
                             table_names(pass.singly, pass.fleet)));
}

}  // namespace

Definition define::bulk_equals_single() {
  return {
      .name = "bulk-equals-single",
      .statement =
          "The bulk loop decides as the one-table rule does, in any row order, under any filter.",
      .kinds = {row_order_matters, bulk_differs},
      .checks = {row_order_changes_nothing, bulk_loop_selects_the_same_tables}};
}

}  // namespace retsim
