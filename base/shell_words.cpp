#include "base/shell_words.hpp"

#include <absl/strings/str_replace.h>

#include <numeric>
#include <utility>

namespace retsim {

ShellText make_shell_text(std::string_view command) {
  ShellText whole{std::string{command}, std::vector<std::size_t>(command.size())};
  std::ranges::iota(whole.offsets, 0UZ);
  return whole;
}

std::vector<ShellText> split_shell_words(const ShellText& command) {
  constexpr std::string_view separators = " \t\r\n;&|<>()";
  const std::string& text = command.text;
  std::vector<ShellText> words;
  ShellText word;
  const auto append_byte = [&](std::size_t index) {
    word.text += text[index];
    word.offsets.push_back(command.offsets[index]);
  };
  const auto end_word = [&] {
    if (!word.text.empty()) words.push_back(std::exchange(word, {}));
  };

  char open_quote = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char byte = text[index];
    const char next = index + 1 < text.size() ? text[index + 1] : '\0';
    const bool is_escape = byte == '\\' && next != '\0' && open_quote != '\'' &&
                           (open_quote == 0 || std::string_view{"\"\\$`\n"}.contains(next));
    if (is_escape) {
      if (text[++index] != '\n') append_byte(index);
    } else if (open_quote != 0 && byte == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (byte == '\'' || byte == '"')) {
      open_quote = byte;
    } else if (open_quote == 0 && separators.contains(byte)) {
      end_word();
    } else if (open_quote != 0 || byte != '$' || next != '\'') {
      append_byte(index);
    }
  }
  end_word();
  return words;
}

std::string quote_shell_word(std::string_view text) {
  return '\'' + absl::StrReplaceAll(std::string{text}, {{"'", R"('\'')"}}) + '\'';
}

}  // namespace retsim
