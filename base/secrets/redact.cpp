#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/secrets.hpp"
#include "base/secrets/scan.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

using namespace secrets;

std::string replace_ranges(std::string_view text, ByteRanges ranges) {
  std::erase_if(ranges, [](const ByteRange& range) { return range.begin >= range.end; });
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  std::string redacted;
  std::size_t copied = 0;
  for (const ByteRange& range : ranges) {
    if (range.begin > copied || redacted.empty()) {
      redacted.append(text.substr(copied, range.begin - copied)).append("REDACTED");
    }
    copied = std::max(copied, range.end);
  }
  return redacted.append(text.substr(copied));
}

}  // namespace

std::string_view redact_property(std::string_view name, std::string_view value) {
  return is_secret_name(name) ? "REDACTED" : value;
}

std::string redact_urls(std::string_view text) {
  ByteRanges found;
  find_url_secrets(text, found);
  return replace_ranges(text, std::move(found));
}

std::string redact_command(std::string_view command) {
  return replace_ranges(command, find_command_secrets(command).ranges);
}

Redactor::Redactor(std::string_view command) {
  for (const std::string& value : find_command_secrets(command).values) {
    add_secret(value);
    // The password of USER:PASSWORD, or the token of "Bearer TOKEN", may be printed alone.
    const std::size_t separator = value.find_first_of(": ");
    if (separator != std::string::npos) add_secret(percent_decoded(value.substr(separator + 1)));
  }
  // A shorter value is more probably a switch, such as USE_AUTH=true.
  constexpr std::size_t min_variable_size = 6;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view entry = *variable;
    const std::size_t equals = find_end(entry, "=", 0);
    if (entry.size() > equals + min_variable_size && is_secret_name(entry.substr(0, equals))) {
      add_secret(entry.substr(equals + 1));
    }
  }
}

// Line by line, because a message may indent the lines, and as JSON and messages escape it.
void Redactor::add_secret(std::string_view value) {
  for (const std::string_view line : split(value, '\n')) {
    if (trim(line).empty()) continue;
    secrets_.emplace_back(trim(line));
    secrets_.push_back(absl::StrReplaceAll(secrets_.back(), {{"\\", "\\\\"}, {"\"", "\\\""}}));
  }
}

std::string Redactor::redact(std::string_view text) const {
  // A shorter secret is redacted only as a whole word, or "a" would leave no text readable.
  constexpr std::size_t min_substring_size = 4;
  ByteRanges found;
  find_url_secrets(text, found);
  find_named_values(text, found);
  for (const std::string& secret : secrets_) {
    for (std::size_t begin = text.find(secret); begin != std::string_view::npos;
         begin = text.find(secret, begin + secret.size())) {
      const std::size_t end = begin + secret.size();
      const bool is_inside_word = (begin > 0 && is_alphanumeric(text[begin - 1])) ||
                                  (end < text.size() && is_alphanumeric(text[end]));
      if (secret.size() >= min_substring_size || !is_inside_word) found.push_back({begin, end});
    }
  }
  return replace_ranges(text, std::move(found));
}

}  // namespace retsim
