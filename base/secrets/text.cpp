#include "base/text.hpp"

#include <algorithm>

#include "base/secrets.hpp"
#include "base/secrets/scan.hpp"

namespace retsim::secrets {
namespace {

// The end of the URL that includes the offset `from`. In JSON, an escaped quote is part of it.
std::size_t find_url_end(std::string_view text, std::size_t from) {
  std::size_t end = from;
  while (end < text.size() && !std::string_view{" \t\r\n\"<>"}.contains(text[end])) {
    if (text.substr(end).starts_with("\\n")) break;
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end, text.size());
}

// The value that starts at `begin`: a quoted string, or else up to one of `terminators`.
ByteRange find_value(std::string_view text, std::size_t begin, std::string_view terminators) {
  if (begin >= text.size() || (text[begin] != '"' && text[begin] != '\'')) {
    return {begin, find_end(text, terminators, begin)};
  }
  std::size_t end = begin + 1;
  while (end < text.size() && text[end] != text[begin] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return {begin + 1, std::min(end, text.size())};
}

}  // namespace

// A password may hold unescaped '/' and '@', so they end at the last '@'.
std::size_t measure_credentials(std::string_view scheme, std::string_view rest) {
  const std::size_t at_sign = rest.rfind('@');
  if (at_sign == std::string_view::npos || rest.starts_with('[')) return 0;
  const std::string authority = lower_case(rest.substr(0, std::min(rest.find('/'), at_sign)));
  const std::size_t colon = std::min(authority.find(':'), authority.find("%3a"));
  if (colon != std::string::npos) {
    const std::size_t port_end = rest.find_first_not_of("0123456789", colon + 1);
    const bool is_port = port_end > colon + 1 && std::string_view{"/?,; "}.contains(rest[port_end]);
    if (!is_port) return at_sign;
  }
  // A lone name is a user or an Azure container, except in HTTP, where it is usually a token.
  const std::size_t name_size = rest.substr(0, rest.find_first_of("/?")).rfind('@');
  return lower_case(scheme).contains("http") && name_size != std::string::npos ? name_size : 0;
}

void find_url_secrets(std::string_view text, ByteRanges& found) {
  constexpr std::string_view scheme_end = "://";
  std::size_t url_end = 0;
  for (std::size_t colon = text.find(scheme_end); colon != std::string_view::npos;
       colon = text.find(scheme_end, colon + 1)) {
    const std::size_t begin = colon + scheme_end.size();
    // A URL may hold further URLs, whose parameters need no second scan.
    if (begin > url_end) {
      url_end = find_url_end(text, begin);
      const std::string_view url = text.substr(0, url_end);
      for (std::size_t equals = url.find('=', begin); equals < url_end;
           equals = url.find('=', equals + 1)) {
        const std::string_view name = get_name_before(url, equals);
        const char separator = url[equals - name.size() - 1];
        if (!std::string_view{"?&;#"}.contains(separator) || !is_secret_name(name)) continue;
        found.push_back({equals + 1, find_end(url, "&;\\'", equals)});
        equals = found.back().end;
      }
    }
    const std::string_view rest =
        text.substr(begin, std::min(url_end - begin, max_credentials_size));
    found.push_back({begin, begin + measure_credentials(get_name_before(text, colon), rest)});
  }
}

// Finds token=VALUE, "token": "VALUE" and X-Api-Key: VALUE, but not prose such as "token: expired".
void find_named_values(std::string_view text, ByteRanges& found) {
  for (std::size_t separator = find_end(text, "=:", 0); separator < text.size();
       separator = find_end(text, "=:", separator + 1)) {
    const std::size_t name_end = text.substr(0, separator).find_last_not_of(' ') + 1;
    const bool is_quoted = name_end > 0 && std::string_view{"\"'"}.contains(text[name_end - 1]);
    const std::string_view name = get_name_before(text, name_end - (is_quoted ? 1 : 0));
    // KEY=VALUE is the placeholder in usage messages.
    const bool is_placeholder = name == "KEY" && text.substr(separator).starts_with("=VALUE");
    if (name == "key" || is_placeholder || !is_secret_name(name)) continue;
    const bool is_header = text[separator] == ':' && !is_quoted;
    if (is_header && !name.contains('-') &&
        !is_one_of(lower_case(name), {"authorization", "cookie"}))
      continue;
    const bool is_spaced = text[separator] == ':' || name_end < separator;
    const std::size_t begin =
        is_spaced ? text.find_first_not_of(' ', separator + 1) : separator + 1;
    if (begin >= text.size()) continue;
    found.push_back(find_value(text, begin, is_header ? "\r\n\"'" : " \t\r\n\"';&"));
    separator = std::max(separator, found.back().end - 1);
  }
}

}  // namespace retsim::secrets
