#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/policies.hpp"
#include "model/vacuum/request.hpp"

// Reads a request from the flags of `retsim explain vacuum`.
namespace retsim::cli {

// Every value given for a flag, such as "--snapshot".
using FlagValues = std::function<std::vector<std::string>(std::string_view flag)>;

// Throws Error, naming the flag.
VacuumRequest request_from_flags(const FlagValues& values, Instant now);

// "3d", "36 hours", "1 month": a count and a unit of the history policy. Throws Error.
HistoryPolicy parse_history_age(std::string_view text);

}  // namespace retsim::cli
