#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace retsim::optimizer {

// MySQL's ssl-mode, weakest first.
enum class TlsMode : std::uint8_t { disabled, preferred, required, verify_ca, verify_identity };

// Throws Error.
TlsMode parse_tls_mode(std::string_view text);

// The allow-listed settings of MySQL's option files: address, credentials and TLS. The client
// library never reads an option file, so no other setting has any effect.
struct MysqlOptions {
  TlsMode tls = TlsMode::preferred;
  std::uint16_t port = 0;
  bool forces_tcp = false;
  // Non-empty string values by canonical option name, such as "user" or "ssl-ca".
  std::map<std::string, std::string, std::less<>> values;

  // Returns null if the option is not set.
  [[nodiscard]] const char* find_value(std::string_view name) const;
  [[nodiscard]] bool has_certificate_authority() const;
};

// Reads `file` and those that it includes, or the usual files if `file` is empty. Throws Error,
// whose message has the file and line number but none of the line's text.
MysqlOptions read_mysql_options(const std::string& file);

}  // namespace retsim::optimizer
