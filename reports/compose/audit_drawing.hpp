#pragma once

#include "audit/findings.hpp"
#include "properties/picture.hpp"

namespace retsim::reports {

// Many files that share a fate and a reason are drawn as one.
VacuumTimeline vacuum_timeline_of(const audit::Findings& findings);

}  // namespace retsim::reports
