#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/subject.hpp"

// The text of a scenario file in which `retsim run` puts the same question to a variant.
namespace retsim {

// `rows` are true instants. Each label of the request that no row has becomes a partition too, even
// a malformed one. With `backup`, a backup that fails stops the delete.
std::string scenario_text(const RetentionRequest& request, const std::vector<Instant>& rows,
                          bool backup, std::string_view title);
// The statement sets the policy, and then retention runs. `meant` is what its author meant.
std::string scenario_text(const SetPolicyRequest& request, const RetentionRequest& meant,
                          const std::vector<Instant>& rows, std::string_view title);
// Empty for a table without a location, which no scenario can state.
std::string scenario_text(const VacuumRequest& request, std::string_view title);
std::string scenario_text(const ScheduleRequest& request, std::string_view title);
std::string scenario_text(const FleetRequest& request, std::string_view title);

}  // namespace retsim
