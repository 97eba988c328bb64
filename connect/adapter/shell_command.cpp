#include "connect/adapter/shell_command.hpp"

#include <fmt/core.h>

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace retsim {

std::string format_command_option(std::string_view option, std::string_view command) {
  const std::string shown = redact_command(command.substr(0, command.find_last_not_of('\n') + 1));
  if (printable(shown) == shown) return shell_flag(option, shown);
  // shell_word() would use $'...', which dash lacks.
  std::string escaped;
  for (const unsigned char byte : shown) {
    if (byte == '\n') {
      escaped += "\\n";
    } else if (byte < ' ' || byte > '~' ||
               std::string_view{"'\\!"}.contains(static_cast<char>(byte))) {
      escaped += fmt::format("\\0{:03o}", byte);
    } else {
      escaped += static_cast<char>(byte);
    }
  }
  return fmt::format(R"sh({} "$(printf %b '{}')")sh", option, escaped);
}

}  // namespace retsim
