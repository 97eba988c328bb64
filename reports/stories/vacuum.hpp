#pragma once

#include "properties/invariants/judge/vacuum_run.hpp"
#include "properties/result.hpp"

namespace retsim {

// A failing case of VACUUM, told for a person. The caller fills in the witness's size.
Witness witness_of(const VacuumInput& input, const Reply& reply, const Violation& violation,
                   const Subject& subject);

// What the run did, against the cutoffs that the rules give it.
VacuumTimeline vacuum_timeline(const VacuumRun& run);

}  // namespace retsim
