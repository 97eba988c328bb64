#include <absl/strings/ascii.h>

#include <algorithm>
#include <ranges>

#include "base/secrets.hpp"
#include "base/secrets/scan.hpp"
#include "base/text.hpp"

namespace retsim::secrets {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> candidates) {
  return std::ranges::contains(candidates, word);
}

bool is_alphanumeric(char byte) { return absl::ascii_isalnum(static_cast<unsigned char>(byte)); }

bool is_name_byte(char byte) {
  return is_alphanumeric(byte) || byte == '_' || byte == '-' || byte == '.';
}

std::size_t find_end(std::string_view text, std::string_view bytes, std::size_t from) {
  return std::min(text.find_first_of(bytes, from), text.size());
}

std::string_view get_name_before(std::string_view text, std::size_t end) {
  std::size_t begin = end;
  while (begin > 0 && is_name_byte(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

std::vector<std::string> split_name(std::string_view name) {
  std::string spaced;
  char previous = 0;
  for (const char byte : name) {
    if (absl::ascii_isupper(byte) && absl::ascii_islower(previous)) spaced += ' ';
    spaced += is_alphanumeric(byte) ? absl::ascii_tolower(byte) : ' ';
    previous = byte;
  }
  return split(spaced, ' ') | std::views::filter([](auto word) { return !word.empty(); }) |
         std::ranges::to<std::vector<std::string>>();
}

}  // namespace retsim::secrets

namespace retsim {

bool is_secret_name(std::string_view name) {
  using secrets::is_one_of;
  const std::vector<std::string> words = secrets::split_name(name);
  if (words.empty() || name == "PWD") return false;
  // These describe a secret, or say where it is.
  if (is_one_of(words.back(),
                {"col",    "column", "columns", "dir",  "enabled", "endpoint", "field",    "file",
                 "format", "method", "mode",    "name", "path",    "prefix",   "provider", "sock",
                 "source", "stdin",  "ttl",     "type", "uri",     "url"})) {
    return false;
  }
  std::string_view previous;
  for (const std::string_view word : words) {
    for (const std::string_view part :
         {"accesskey", "accountkey", "apikey", "credential", "passphrase", "passwd", "password",
          "privatekey", "secret", "token"}) {
      if (word.contains(part) && !word.starts_with("tokeniz")) return true;
    }
    // Also as the end of a word, as in SSHPASS and AUTHKEY.
    for (const std::string_view suffix : {"key", "pass", "pwd"}) {
      if (!word.ends_with(suffix)) continue;
      const std::string_view qualifier =
          word == suffix ? previous : word.substr(0, word.size() - suffix.size());
      const bool is_other_key =
          suffix == "key" && is_one_of(qualifier, {"cache", "partition", "primary", "sort"});
      if (!is_other_key && !is_one_of(word, {"bypass", "compass", "monkey", "oldpwd", "turkey"}))
        return true;
    }
    if (is_one_of(word, {"auth", "authorization", "bearer", "cookie", "cred", "creds", "jwt", "pat",
                         "pw", "sas", "sig", "signature"})) {
      return true;
    }
    previous = word;
  }
  return false;
}

}  // namespace retsim
