#pragma once

#include "audit/findings.hpp"
#include "model/vacuum/decide.hpp"

namespace retsim::audit {

struct VacuumRun {
  const VacuumRules& rules;
  const VacuumOutcome& outcome;
};

// Repeats the decision on each unreferenced file for every modification time that the listing
// allows. A loss that occurs for only some of those times becomes a doubt, and a file that only
// some of them remove is added to `findings.vacuum.possible_orphans`.
void check_file_times(const Table& table, VacuumRun variant, VacuumRun reference,
                      Findings& findings);

}  // namespace retsim::audit
