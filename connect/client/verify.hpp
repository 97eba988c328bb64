#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "connect/client/crew.hpp"
#include "properties/gate/gate.hpp"
#include "properties/gate/scenarios.hpp"

namespace retsim::client {

// Told in full why a client gets no verdict. The result has the same on one line.
using OnBreakdown = std::function<void(const std::string& why)>;

// Runs a real client on generated tables: first undisturbed, and then against rivals and faults.
// Throws Error for a setting that is wrong, or if the sandbox cannot be created.
Result verify(ClientOptions client, JobKind job, const GateOptions& options,
              const OnBreakdown& on_breakdown);

// Runs it on scenario files that have the key `client`. Throws Error, before it runs any, if one is
// malformed or is not for the `job`.
Result replay(const ClientOptions& client, std::optional<JobKind> job,
              const std::vector<ScenarioFile>& files, const OnBreakdown& on_breakdown);

}  // namespace retsim::client
