#pragma once

#include <vector>

#include "cli/command.hpp"
#include "properties/gate/gate.hpp"
#include "properties/gate/scenarios.hpp"

// The options with which a command runs a real client in the simulated world.
namespace retsim::cli {

// --client, --job and --no-sandbox.
std::vector<Option> client_options();
// Whether one of the first two is given. Throws Error for options that cannot go with them.
bool wants_client(const Arguments& arguments);

// A client that gets no verdict is described on standard error.
Result verify_client(const Arguments& arguments, const GateOptions& options);
Result replay_on_client(const Arguments& arguments, const std::vector<ScenarioFile>& files);

}  // namespace retsim::cli
