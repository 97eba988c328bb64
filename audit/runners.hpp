#pragma once

#include <string>
#include <vector>

#include "model/variant.hpp"

// Which procedures maintain a table, and the rules that each follows.
namespace retsim::audit {

// VACUUM if `rules` admit it for this table. Otherwise OpenHouse's two scheduled jobs or, for a
// table outside OpenHouse, Iceberg's two procedures.
std::vector<Runner> select_runners(const VacuumRules& rules, const TableProperties& properties);

// A direct call runs Iceberg's own code, so it has Iceberg's defects under every variant.
Variant get_effective_variant(const Variant& variant, const std::vector<Runner>& runners);

// The name that the runner has in Iceberg or OpenHouse, such as "expire_snapshots".
std::string describe_runner(Runner runner);

}  // namespace retsim::audit
