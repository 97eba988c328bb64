#pragma once

#include "properties/gate/choices.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

// The random requests that the gate's properties are built from. tests/properties uses them too.
namespace retsim {

// Any zone, count and column, most often at a clock change or a month end. It has no labels.
RetentionRequest any_retention_run(Choices& choices);
// A VACUUM command that may run, on a table with many things at and beside its cutoffs.
VacuumInput any_vacuum(Choices& choices);
// One table's rows, with ages on and beside every wait and timeout.
ScheduleRequest any_schedule(Choices& choices);

}  // namespace retsim
