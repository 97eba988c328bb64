#pragma once

#include <string>

#include "model/subject.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

// A failing case of the analyzer, told for a person. The caller fills in the witness's size.
namespace retsim {

// `reversed` is the reply to the same rows in reverse order.
Witness witness_of(const ScheduleRequest& request, const Reply& reply, const Reply& reversed,
                   const Violation& violation, const Subject& subject);
// Only the rows and selections of operations of `type` are told.
Witness witness_of(const FleetRequest& fleet, const std::string& type, const Reply& reply,
                   const Violation& violation);

}  // namespace retsim
