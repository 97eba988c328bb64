#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

// Commands as CLI11 reads and describes them. It is slow to compile, so only this file includes it.
namespace retsim::cli {

// Reads the words that follow a command's name. Nothing if they ask for help. Throws Error.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

// The list of commands, with examples and the exit codes.
std::string overview(const std::vector<Command>& commands);
std::string help_for(const Command& command);
// The option's help, with its choices and its default.
std::string description_of(const Option& option);

}  // namespace retsim::cli
