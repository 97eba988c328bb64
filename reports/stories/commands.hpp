#pragma once

#include <string>
#include <string_view>

#include "model/analyzer/request.hpp"
#include "properties/generators/vacuum_case.hpp"

// A request as the `retsim explain` command that repeats it. cli/flags/ reads these flags back.
namespace retsim {

// What `explain vacuum` assumes when --statement is not given.
inline constexpr const char* usual_statement = "VACUUM t REMOVE ORPHAN FILES";

// The flags of `explain vacuum`, with --now, quoted for a shell.
std::string vacuum_flags(const VacuumRequest& request);

// Unless its row says otherwise, a SCHEDULING or SCHEDULED operation was claimed when it was
// created, and any other was never claimed.
std::optional<Instant> usual_scheduled_at(const Operation& operation);

// The command that puts `request` to the subject that `subject_flag` selects.
std::string explain_command(const ScheduleRequest& request, std::string_view subject_flag);

}  // namespace retsim
