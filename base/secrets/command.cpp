#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "base/secrets.hpp"
#include "base/secrets/scan.hpp"
#include "base/shell_words.hpp"
#include "base/text.hpp"

namespace retsim::secrets {
namespace {

// "$TOKEN", "${TOKEN}" or "$(cat token)", which name a secret and do not hold it.
bool is_reference(const ShellText& word, ByteRange range, std::string_view command) {
  std::string_view value = std::string_view{word.text}.substr(range.begin, range.end - range.begin);
  if (value.starts_with("Bearer ")) value.remove_prefix(value.find(' ') + 1);
  if (!value.starts_with('$')) return false;
  if (command.substr(word.offsets[range.end - value.size()]).starts_with("$(")) return true;
  value.remove_prefix(1);
  if (value.starts_with('{') && value.ends_with('}')) value = value.substr(1, value.size() - 2);
  // '$ecret' in single quotes is a literal, so the name must look like a variable's or be one.
  return std::ranges::all_of(value, is_name_byte) &&
         (value == upper_case(value) || std::getenv(std::string{value}.c_str()) != nullptr);
}

// The password of USER:PASSWORD@HOST:PORT or USER:PASSWORD@tcp(HOST), or the credentials of a word
// that is one URL. Unlike in running text, they may contain spaces and quotes.
ByteRange find_address_credentials(std::string_view word) {
  const std::size_t colon = word.find(':');
  const std::size_t at_sign = word.rfind('@');
  if (at_sign == std::string_view::npos || colon > at_sign ||
      !std::ranges::all_of(word.substr(0, colon), is_name_byte))
    return {};
  if (word.substr(colon).starts_with("://")) {
    const std::size_t begin = colon + 3;
    return {begin, begin + measure_credentials(word.substr(0, colon), word.substr(begin))};
  }
  const std::string_view address = word.substr(at_sign + 1);
  const std::size_t port = find_end(address, ":/ ", 0);
  const bool has_port = address.substr(port).starts_with(':') && port + 1 < address.size() &&
                        absl::ascii_isdigit(address[port + 1]) && !address.starts_with("sha256:");
  return has_port || address.starts_with("tcp(") ? ByteRange{colon + 1, at_sign} : ByteRange{};
}

// Whether the word after `name` is a secret, as after --password, aws_session_token or YAML's
// "token:". `before_name` is the word before `name`.
bool precedes_secret(std::string_view before_name, std::string_view name) {
  const bool is_yaml_key = name.ends_with(':');
  if (is_yaml_key) name = get_name_before(name, name.size() - 1);
  if (!std::ranges::all_of(name, is_name_byte) || !is_secret_name(name)) return false;
  if (is_yaml_key) return true;
  if (name.starts_with('-')) {
    return !is_one_of(split_name(name).front(), {"disable", "no", "skip", "without"});
  }
  const bool is_program =
      before_name == "-m" || is_one_of(name.substr(name.rfind('.') + 1), {"jar", "js", "py", "sh"});
  return name.contains('_') && !is_program;
}

// NAME:PASSWORD as curl's -u takes it, and not UID:GID as Docker's does.
bool is_user_and_password(std::string_view text) {
  const std::string_view user = text.substr(0, text.find(':'));
  return user != text && user.find_first_of(" \"{/") == std::string_view::npos &&
         !text.contains("://") && text.find_first_not_of("0123456789:") != std::string_view::npos;
}

// For any program, -pVALUE is taken as a password if VALUE mixes letters and digits, which -pv,
// -p8080:80 and -port=80 do not.
bool resembles_password_option(std::string_view word) {
  return word.starts_with("-p") && !word.contains('=') &&
         std::ranges::any_of(word.substr(2), absl::ascii_isalpha) &&
         std::ranges::any_of(word.substr(2), absl::ascii_isdigit);
}

// The secrets of a shell command.
class CommandScanner {
 public:
  explicit CommandScanner(std::string_view command) : command_(command) {
    scan_command(make_shell_text(command), 0);
  }

  CommandSecrets secrets;

 private:
  static constexpr int max_nesting_depth = 8;

  void scan_command(const ShellText& command, int depth) {
    const std::vector<ShellText> words = split_shell_words(command);
    bool has_short_password_option = false;
    std::string_view previous;
    std::string_view before_previous;
    std::size_t previous_end = 0;
    for (const ShellText& word : words) {
      if (!previous.empty() && has_command_separator(previous_end, word.offsets.front())) {
        has_short_password_option = false;
        previous = "";
      }
      const std::string_view text = word.text;
      const std::size_t size = text.size();
      ByteRanges found;
      find_url_secrets(text, found);
      const bool is_script = is_one_of(previous, {"-c", "-ec", "-lc", "--client", "--against"}) ||
                             text.starts_with("--client=") || text.starts_with("--against=");
      if ((precedes_secret(before_previous, previous) && !text.starts_with("--")) ||
          (has_short_password_option && previous == "-p" && !text.starts_with('-')) ||
          (is_one_of(previous, {"-u", "--user"}) && !before_previous.contains("python") &&
           is_user_and_password(text))) {
        found.push_back({0, size});
      } else if ((has_short_password_option && text.starts_with("-p")) ||
                 resembles_password_option(text)) {
        found.push_back({2, size});
      } else if (const std::size_t begin = text.starts_with("--user=") ? 7
                                           : text.starts_with("-u")    ? 2
                                                                       : size;
                 is_user_and_password(text.substr(begin))) {
        found.push_back({begin, size});
      } else {
        found.push_back(find_address_credentials(text));
        if (!is_script) find_assigned_value(text, found);
        find_named_values(text, found);
        if (text.find_first_of(" \t\n") != std::string::npos && depth < max_nesting_depth) {
          scan_command(word, depth + 1);
        }
      }
      for (const ByteRange range : found) add_secret(word, range);

      const std::string_view program = text.substr(text.rfind('/') + 1);
      has_short_password_option |= program.starts_with("mysql") || program.starts_with("mariadb") ||
                                   is_one_of(program, {"beeline", "login", "retsim", "sshpass"});
      // find_named_values() knows where the value of a quoted key ends, as in JSON.
      const bool is_quoted_key =
          size > 1 && text.ends_with(':') && word.offsets[size - 2] + 1 != word.offsets.back();
      before_previous = std::exchange(previous, is_quoted_key ? "" : text);
      previous_end = word.offsets.back() + 1;
    }
  }

  // Whether one command ends between two words, which end and begin at these offsets.
  [[nodiscard]] bool has_command_separator(std::size_t begin, std::size_t end) const {
    const std::string_view gap = command_.substr(begin, end - begin);
    return gap.find_first_of(";&|") != std::string_view::npos ||
           (gap.contains('\n') && !gap.contains('\\'));
  }

  // In NAME=VALUE and --conf=NAME=VALUE, the value is all the rest of the word, spaces included.
  static void find_assigned_value(std::string_view word, ByteRanges& found) {
    for (std::size_t begin = 0, equals = word.find('='); equals != std::string_view::npos;
         begin = equals + 1, equals = word.find('=', begin)) {
      const std::string_view name = word.substr(begin, equals - begin);
      if (!std::ranges::all_of(name, is_name_byte)) return;
      if (is_secret_name(name)) return found.push_back({equals + 1, word.size()});
    }
  }

  void add_secret(const ShellText& word, ByteRange range) {
    if (range.begin >= range.end || is_reference(word, range, command_)) return;
    std::string value = word.text.substr(range.begin, range.end - range.begin);
    if (is_one_of(lower_case(value), {"true", "false", "none"})) return;
    secrets.values.push_back(std::move(value));
    for (const std::size_t offset :
         std::span{word.offsets}.subspan(range.begin, range.end - range.begin)) {
      std::size_t begin = offset;
      while (begin > 0 && command_[begin - 1] == '\\' &&
             (secrets.ranges.empty() || begin != secrets.ranges.back().end)) {
        --begin;
      }
      secrets.ranges.push_back({begin, offset + 1});
    }
  }

  std::string_view command_;
};

}  // namespace

CommandSecrets find_command_secrets(std::string_view command) {
  return CommandScanner{command}.secrets;
}

}  // namespace retsim::secrets
