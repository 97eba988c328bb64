#include "base/text.hpp"
#include "base/secrets.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace retsim {
namespace {

// In Debian's build of Abseil these are two types.
absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }
std::string_view from_absl(absl::string_view text) { return {text.data(), text.size()}; }

struct Character {
  std::string_view bytes;
  UChar32 code = 0;  // Negative if the bytes are not UTF-8.
};

// Requires text that is not empty.
Character take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  Character character;
  U8_NEXT(bytes, size, text.size(), character.code);
  character.bytes = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

bool is_printable(UChar32 code) {
  const bool reorders_text =
      (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  const bool invalid_in_xml = code == 0xfffe || code == 0xffff;
  // These arrive by pasting, and would make a wrong word look right in a message.
  const bool invisible = code == 0xa0 || code == 0x200b || code == 0xfeff;
  return code >= 0 && u_isISOControl(code) == 0 && !reorders_text && !invalid_in_xml && !invisible;
}

std::size_t columns_of(UChar32 code) {
  if (code < 0x300) return 1;  // The first combining mark.
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

// Gives up at `limit`.
std::size_t edit_distance(std::string_view from, std::string_view to, std::size_t limit) {
  if (from.size() >= to.size() + limit || to.size() >= from.size() + limit) return limit;
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
    if (std::ranges::min(row) >= limit) return limit;
  }
  return std::min(row.back(), limit);
}

// A key or a flag that is written from memory is often a synonym, and not a typo.
const std::string* synonym_among(std::string_view typed, const std::vector<std::string>& names) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> synonyms{{
      {"timeline", "events steps"},
      {"do", "action run op event"},
      {"at", "time when now"},
      {"now", "at time"},
      {"zone", "timezone time_zone time-zone tz"},
      {"keep", "retention retain policy count"},
      {"expect", "expected expectations assert then"},
      {"title", "name description"},
      {"labels", "partitions"},
      {"through", "to end"},
      {"output", "out dir"},
  }};
  const std::string dashes = typed.starts_with("--") ? "--" : "";
  for (const auto& [name, others] : synonyms) {
    if (std::ranges::count(split(others, ' '), typed.substr(dashes.size())) == 0) continue;
    const auto found = std::ranges::find(names, dashes + std::string{name});
    if (found != names.end()) return &*found;
  }
  return nullptr;
}

std::string escape_unprintable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    if (is_printable(code)) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

}  // namespace

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(to_absl(text)); }

std::string upper_case(std::string_view text) { return absl::AsciiStrToUpper(to_absl(text)); }

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return absl::EqualsIgnoreCase(to_absl(left), to_absl(right));
}

std::string_view trim(std::string_view text) {
  return from_absl(absl::StripAsciiWhitespace(to_absl(text)));
}

std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view prefix = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(prefix.size());
  return prefix;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  if (text.empty()) return {text};  // Abseil finds no part at all in a null view.
  std::vector<std::string_view> parts;
  for (const auto part : absl::StrSplit(to_absl(text), separator)) parts.push_back(from_absl(part));
  return parts;
}

std::string concatenated(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string text(size, '\0');
  char* next = text.data();
  for (const std::string_view part : parts) next += part.copy(next, part.size());
  return text;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return absl::StrJoin(parts, to_absl(separator));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return number;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

std::string with_commas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string count_of(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text).code);
  return width;
}

std::string_view cut_to_width(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const Character next = take_character(rest);
    if ((used += columns_of(next.code)) > width) return {text.data(), next.bytes.data()};
  }
  return text;
}

std::string printable(std::string_view text) { return escape_unprintable(redact_urls(text)); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  // Redacted before it is cut, because credentials are recognised by the '@' that ends them.
  const std::string redacted = redact_urls(text.substr(0, longest + max_credentials_size));
  return fmt::format("'{}{}'", escape_unprintable(redacted.substr(0, longest)),
                     redacted.size() > longest ? "..." : "");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (!text.empty() && text.find_first_not_of(harmless) == std::string_view::npos) {
    return std::string{text};
  }
  // $'...' is the only quoting in which control characters can be spelt out.
  const bool needs_escapes = escape_unprintable(text) != text;
  if (!needs_escapes && text.find('\'') != std::string_view::npos &&
      text.find_first_of("\"$`\\!") == std::string_view::npos) {
    return fmt::format("\"{}\"", text);
  }
  std::string body;
  for (const char c : text) {
    if (c == '\'' && !needs_escapes) {
      body += "'\\''";
    } else {
      if (needs_escapes && (c == '\'' || c == '\\')) body += '\\';
      body += c;
    }
  }
  return fmt::format("{}'{}'", needs_escapes ? "$" : "", escape_unprintable(body));
}

std::string shell_flag(std::string_view flag, std::string_view value) {
  return fmt::format("{}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  if (word.empty() || word.size() > 100) return "";
  const std::string typed = lower_case(word);
  if (const std::string* meant = synonym_among(typed, candidates)) {
    return fmt::format("Did you mean {}? ", in_quotes(*meant));
  }
  const std::string* best = nullptr;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = lower_case(candidate);
    // A city without its continent, or the start of a name, counts as a small typo.
    const std::size_t distance =
        std::min({edit_distance(typed, name, least),
                  edit_distance(typed, name.substr(name.rfind('/') + 1), least),
                  typed.size() >= 3 && name.starts_with(typed) ? std::size_t{2} : least});
    if (distance < least && distance < typed.size()) {
      least = distance;
      best = &candidate;
    }
  }
  return best != nullptr ? fmt::format("Did you mean {}? ", in_quotes(*best)) : "";
}

}  // namespace retsim
