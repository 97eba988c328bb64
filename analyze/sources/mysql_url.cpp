#include "analyze/sources/mysql_url.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

constexpr std::string_view holds_password =
    "the URL holds a password, which other users of this machine can read";

[[noreturn]] void refuse(std::string_view cause) {
  throw Error{fmt::format(
      "SOURCE: {}. Write mysql://USER@HOST:PORT/DATABASE, and put the password in MYSQL_PWD or in "
      "the file that --option-file names.",
      cause)};
}

bool has_password_marker(std::string_view text) {
  // U+FF1A is the full-width colon that CJK input methods produce.
  constexpr std::array<std::string_view, 5> markers{
      "password=", "passwd=", "pass=", "pwd=", "\uFF1A"};
  std::string normalized = lower_case(percent_decoded(text));
  std::erase(normalized, ' ');
  return std::ranges::any_of(markers, [&](auto marker) { return normalized.contains(marker); });
}

bool is_valid_host(std::string_view host) {
  if (host.contains(':')) {
    const std::string address{host.substr(0, host.find('%'))};
    in6_addr parsed{};
    if (inet_pton(AF_INET6, address.c_str(), &parsed) != 1) return false;
    host.remove_prefix(std::min(host.size(), address.size() + 1));  // The interface name remains.
  }
  return std::ranges::all_of(host, [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || byte >= 0x80 || std::string_view{"-._,"}.contains(c);
  });
}

// Messages and reports print these decoded components, so none may contain a delimiter that some
// other connection-string syntax puts before a password.
void validate_components(const MysqlUrl& url) {
  const auto refuse_any_of = [](std::string_view value, std::string_view delimiters,
                                std::string_view component) {
    if (value.find_first_of(delimiters) == std::string_view::npos) return;
    refuse(
        fmt::format("the URL's {} contains one of the characters '{}', so it may hold a password",
                    component, delimiters));
  };
  refuse_any_of(url.user, ":;=&?/,% ", "user name");
  refuse_any_of(url.database, ":;=&?/,%@", "database name");
  refuse_any_of(url.socket, ";?&", "socket");
  refuse_any_of(url.ssl_ca, ";?&", "ssl-ca");
  if (std::ranges::any_of(std::array{" -", "\t-", "\n-", "\r-"},
                          [&](const char* marker) { return url.database.contains(marker); }))
    refuse("the URL's database name includes a command-line option");
  if (!is_valid_host(url.host)) refuse("the URL's host is neither a host name nor an IP address");
}

// People paste spaces, accents and '#' as they are, where RFC 3986 wants them escaped.
std::string with_escapes(std::string_view text, std::string_view spared) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_allowed = std::isalnum(byte) != 0 || spared.find(c) != std::string_view::npos;
    escaped += is_allowed ? std::string{c} : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string text_of(UriTextRangeA range) {
  std::string text{range.first, range.afterLast};
  text.resize(uriUnescapeInPlaceA(text.data()) - text.data());
  return text;
}

void read_parameters(UriTextRangeA query, MysqlUrl& url) {
  UriQueryListA* first = nullptr;
  uriDissectQueryMallocA(&first, nullptr, query.first, query.afterLast);
  const std::unique_ptr<UriQueryListA, void (*)(UriQueryListA*)> owner{first, uriFreeQueryListA};
  for (const UriQueryListA* parameter = first; parameter != nullptr; parameter = parameter->next) {
    const std::string_view name = parameter->key;
    const std::string_view value = parameter->value != nullptr ? parameter->value : "";
    if (name == "socket") {
      url.socket = value;
    } else if (name == "ssl-ca") {
      if (value.empty()) throw Error{"SOURCE: ssl-ca is empty. Give it the authority's file."};
      url.ssl_ca = value;
    } else if (name == "ssl-mode") {
      url.ssl_mode = parse_tls_mode(value);
    } else {
      refuse("the URL has a parameter other than socket, ssl-ca and ssl-mode");
    }
  }
}

MysqlUrl parts_of(const std::string& text) {
  UriUriA uri{};
  if (text.find("%00") != std::string::npos || uriParseSingleUriA(&uri, text.c_str(), nullptr) != 0)
    refuse("the URL has a bad % escape, or a port that is not a number");
  const std::unique_ptr<UriUriA, void (*)(UriUriA*)> owner{&uri, uriFreeUriMembersA};

  MysqlUrl url{.user = text_of(uri.userInfo), .host = text_of(uri.hostText)};
  if (const std::string digits = text_of(uri.portText); !digits.empty()) {
    const std::int64_t port = parse_integer(digits).value_or(0);
    if (port < 1 || port > UINT16_MAX) refuse("the URL's port is not a number from 1 to 65535");
    url.port = static_cast<std::uint16_t>(port);
  }
  read_parameters(uri.query, url);
  if (uri.pathHead != nullptr) url.database = text_of(uri.pathHead->text);
  if (url.database.empty()) refuse("the URL names no database");
  return url;
}

}  // namespace

MysqlUrl parse_mysql_url(std::string_view text) {
  if (text.starts_with("jdbc:")) text.remove_prefix(5);
  const std::string lowered = lower_case(text);
  if (!lowered.starts_with("mysql://") && !lowered.starts_with("mariadb://"))
    refuse("there is no such file or folder, and it is not a MySQL URL");
  text.remove_prefix(text.find("//") + 2);

  // The last @, since a password typed here by mistake may hold any character.
  const std::size_t at = text.rfind('@');
  const std::string_view user = text.substr(0, at == std::string_view::npos ? 0 : at);
  if (user.contains(':') || has_password_marker(text)) refuse(holds_password);
  text.remove_prefix(at + 1);
  // RFC 3986 has no place for the interface in an address such as [fe80::1%eth0].
  const std::size_t ipv6_end = text.starts_with('[') ? text.find(']') + 1 : 0;

  MysqlUrl url = parts_of(fmt::format("//{}@{}", with_escapes(user, "%"),
                                      with_escapes(text.substr(ipv6_end), "%&/:=?")));
  if (ipv6_end > 0) url.host = text.substr(1, ipv6_end - 2);
  validate_components(url);
  return url;
}

std::string address_of(const MysqlUrl& url) {
  return fmt::format("mysql://{}{}{}{}/{}", url.user, url.user.empty() ? "" : "@",
                     url.host.find(':') == std::string_view::npos ? url.host : "[" + url.host + "]",
                     url.port == 0 ? "" : fmt::format(":{}", url.port), url.database);
}

}  // namespace retsim::optimizer
