#pragma once

#include <vector>

#include "audit/findings.hpp"
#include "model/vacuum/decide.hpp"

namespace retsim::audit {

// Runs each of the table's runners on its `state`, and merges the outcomes. A refusal is an outcome
// that removes nothing. If `findings` is given, it receives the steps and the stopped runners.
VacuumOutcome run_vacuum(const VacuumRules& rules, const Table& table,
                         VacuumFindings* findings = nullptr);
// Null if the run has no phase of that kind.
const Phase* find_phase(const VacuumOutcome& outcome, Phase::Kind kind);
// Turns the run into a refusal that removes nothing, for a reason that the model does not know.
void stop(VacuumOutcome& outcome, const std::string& why);

// Fills in all but the steps.
void describe(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found);

// What `variant` removes and `reference` does not.
std::vector<Loss> losses_of(const Table& table, const VacuumOutcome& variant,
                            const VacuumOutcome& reference);

}  // namespace retsim::audit
