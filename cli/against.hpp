#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "connect/adapter/adapter.hpp"
#include "connect/runner/against.hpp"

// The options with which a command judges an adapter, or applies a waiver file.
namespace retsim::cli {

// The command, with --timeout and --setting.
AdapterOptions options_of(const std::string& command, const Arguments& arguments);

Option timeout_option();
Option time_option();
// --against, --timeout and --setting.
std::vector<Option> adapter_options();
// Those, --time and --waivers.
std::vector<Option> against_options();

// Whether --against is given. Throws Error for options that cannot go with that, or without it.
bool wants_adapter(const Arguments& arguments);
// Throws SubjectFailure if the handshake fails, or WaitCancelled.
std::unique_ptr<Adapter> start_adapter(const std::string& command, const Arguments& arguments);
SubjectInfo info_of(const Adapter& adapter);
// When --time runs out, counted from the start of the process. Deadline::max() without --time.
Deadline get_deadline(const Arguments& arguments);
// --time, or else what the effort allows.
TimeBudget budget_of(const Arguments& arguments, Effort effort);

// Runs the gate on --client, on --against or else on --variant, with --waivers applied. An adapter
// that fails is described on standard error, and leaves a result without a verdict.
Result verify_subject(const Arguments& arguments, GateOptions options);

}  // namespace retsim::cli
