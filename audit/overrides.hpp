#pragma once

#include "audit/findings.hpp"
#include "model/vacuum/decide.hpp"

namespace retsim::audit {

// Notes each of the table's Iceberg properties for expiry that the run overrides, and with what.
// Requires the run's steps in `findings`.
void note_overrides(const Table& table, const VacuumOutcome& outcome, Findings& findings);

}  // namespace retsim::audit
