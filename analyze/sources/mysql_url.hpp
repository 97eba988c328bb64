#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analyze/sources/mysql_options.hpp"

namespace retsim::optimizer {

// What is empty or 0 here is left to the option file and the client's defaults.
struct MysqlUrl {
  std::string user;
  std::string host;
  std::uint16_t port = 0;
  std::string database;
  std::string socket;
  std::string ssl_ca;  // Without an ssl_mode, it implies VERIFY_IDENTITY.
  std::optional<TlsMode> ssl_mode;
};

// mysql://[USER@][HOST[:PORT]]/DATABASE[?socket=PATH&ssl-ca=PATH&ssl-mode=MODE], or mariadb://.
// Throws Error, whose message never repeats the URL, because a mistaken one may hold a password.
MysqlUrl parse_mysql_url(std::string_view text);
std::string address_of(const MysqlUrl& url);

}  // namespace retsim::optimizer
