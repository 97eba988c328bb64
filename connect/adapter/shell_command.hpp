#pragma once

#include <string>
#include <string_view>

namespace retsim {

// "--against 'python3 adapter.py'": an option whose value is a shell command, on one line that any
// POSIX shell reads back. Line breaks at the end of `command` are dropped, as they have no effect.
// Its secrets are redacted.
std::string format_command_option(std::string_view option, std::string_view command);

}  // namespace retsim
