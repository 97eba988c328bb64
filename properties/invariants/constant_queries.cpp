#include <fmt/core.h>

#include "properties/invariants/judge/schedule.hpp"

namespace retsim {
namespace {

constexpr ViolationKind queries_grew{"queries grew with the fleet"};

void larger_fleet_takes_no_more_queries(const FleetGrowth& growth, Judge& judge) {
  judge.tested();
  if (growth.queries_after <= growth.queries_before) return;
  judge.violated(
      queries_grew,
      fmt::format("A pass takes {} queries, and {} once {} databases of one table are added.",
                  growth.queries_before, growth.queries_after, growth.added_databases));
}

}  // namespace

Definition define::constant_queries() {
  return {.name = "constant-queries",
          .statement = "The queries of a run do not grow with tables or databases.",
          .kinds = {queries_grew},
          .checks = {larger_fleet_takes_no_more_queries}};
}

}  // namespace retsim
