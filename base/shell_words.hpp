#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace retsim {

// Part of a shell command, with its quoting removed.
struct ShellText {
  std::string text;
  // For each byte of `text`, its offset in the command.
  std::vector<std::size_t> offsets;
};

// The whole command, with its quoting intact.
ShellText make_shell_text(std::string_view command);

// Splits at unquoted white space and operators. Expands nothing, and tolerates an open quote.
std::vector<ShellText> split_shell_words(const ShellText& command);

// One word from which split_shell_words() gives `text` back. Unlike shell_word(), it is not for
// display.
std::string quote_shell_word(std::string_view text);

}  // namespace retsim
