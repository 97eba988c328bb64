#pragma once

#include <mysql.h>

#include <memory>
#include <string>
#include <string_view>

#include "analyze/sources/mysql_options.hpp"
#include "analyze/sources/mysql_url.hpp"
#include "base/error.hpp"

namespace retsim::optimizer {

class MysqlConnection {
 public:
  // Logs in with TLS if the server offers it, and at least as strictly as the URL or the option
  // files require. Throws Error.
  MysqlConnection(MysqlUrl url, const std::string& option_file);

  [[nodiscard]] MYSQL* get_handle() const { return handle_.get(); }
  // Returns the connection's last error, with values from option files redacted.
  [[nodiscard]] Error make_error(std::string_view hint) const;

 private:
  // On failure, these three leave the error in `handle_`.
  void log_in_preferring_tls();
  void log_in_requiring_tls();
  // `plugins` is a comma-separated allow-list of authentication plugins.
  void try_login(TlsMode tls, const std::string& plugins);
  void configure_tls(TlsMode tls);
  [[nodiscard]] const char* find_password() const;
  [[nodiscard]] bool server_offers_tls() const;
  [[nodiscard]] std::string get_login_hint() const;
  [[nodiscard]] std::string_view get_tls_hint() const;

  MysqlUrl url_;
  MysqlOptions options_;  // Without the values that `url_` overrides.
  std::unique_ptr<MYSQL, decltype(&mysql_close)> handle_{nullptr, mysql_close};
};

}  // namespace retsim::optimizer
