#include "analyze/sources/mysql_connection.hpp"

#include <errmsg.h>
#include <fmt/format.h>
#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "analyze/sources/schema.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

constexpr unsigned connect_timeout_seconds = 10;
constexpr unsigned read_timeout_seconds = 600;
// MySQL's ER_SECURE_TRANSPORT_REQUIRED, which MariaDB's header lacks.
constexpr unsigned secure_transport_required_error = 3159;

// Authentication plugins, by what they send.
constexpr std::string_view challenge_response_plugins =
    "mysql_native_password,client_ed25519,parsec,auth_gssapi_client";
// The password itself, encrypted by TLS or else with the server's RSA key.
constexpr std::string_view sha2_plugins = "caching_sha2_password,sha256_password";
constexpr std::string_view cleartext_plugins = "mysql_clear_password,dialog";

std::string list_allowed_plugins(TlsMode tls) {
  std::string plugins = fmt::format("{},{}", challenge_response_plugins, sha2_plugins);
  if (tls >= TlsMode::verify_ca) plugins += fmt::format(",{}", cleartext_plugins);
  return plugins;
}

// Setting any of these also enables TLS in the client library.
constexpr std::array<std::pair<std::string_view, mysql_option>, 9> tls_library_options{{
    {"ssl-key", MYSQL_OPT_SSL_KEY},
    {"ssl-cert", MYSQL_OPT_SSL_CERT},
    {"ssl-cipher", MYSQL_OPT_SSL_CIPHER},
    {"ssl-crl", MYSQL_OPT_SSL_CRL},
    {"ssl-crlpath", MYSQL_OPT_SSL_CRLPATH},
    {"ssl-passphrase", MARIADB_OPT_TLS_PASSPHRASE},
    {"ssl-fp", MARIADB_OPT_TLS_PEER_FP},
    {"ssl-fplist", MARIADB_OPT_TLS_PEER_FP_LIST},
    {"tls-version", MARIADB_OPT_TLS_VERSION},
}};

// The URL overrides the option files, as a command line does.
MysqlOptions resolve_options(const MysqlUrl& url, const std::string& option_file) {
  MysqlOptions options = read_mysql_options(option_file);
  if (!url.user.empty()) options.values.erase("user");
  if (!url.host.empty() || !url.socket.empty()) options.values.erase("host");
  if (url.port != 0) {
    options.port = url.port;
    // Otherwise "localhost" means the default socket, and so perhaps another server.
    options.forces_tcp = true;
  }
  if (!url.socket.empty()) {
    options.values.erase("socket");
    options.forces_tcp = false;
  }
  if (!url.ssl_ca.empty()) {
    options.values.erase("ssl-ca");
    options.values.erase("ssl-capath");
    options.tls = TlsMode::verify_identity;
  }
  options.tls = url.ssl_mode.value_or(options.tls);
  const bool pins_certificate =
      options.values.contains("ssl-fp") || options.values.contains("ssl-fplist");
  if (pins_certificate && options.tls == TlsMode::preferred) options.tls = TlsMode::required;
  return options;
}

const char* select_value(const std::string& url_value, const char* option_file_value) {
  return url_value.empty() ? option_file_value : url_value.c_str();
}

// The client library and the server put a user, host or path in single quotes, and may truncate it.
void redact_quoted_value(std::string& message, std::string_view name, std::string_view value) {
  constexpr std::size_t min_truncated_size = 16;
  const std::string prefix = fmt::format("'{}", value.substr(0, min_truncated_size));
  const std::string placeholder = fmt::format("<{} from the option file>", name);
  for (std::size_t quote = message.find(prefix); quote != std::string::npos;
       quote = message.find(prefix, quote + 1)) {
    const std::string_view rest = std::string_view{message}.substr(quote + 1);
    const std::size_t size = std::ranges::mismatch(value, rest).in1 - value.begin();
    if (size >= min_truncated_size || rest.substr(size).starts_with('\''))
      message.replace(quote + 1, size, placeholder);
  }
}

}  // namespace

MysqlConnection::MysqlConnection(MysqlUrl url, const std::string& option_file)
    : url_(std::move(url)), options_(resolve_options(url_, option_file)) {
  const TlsMode tls = options_.tls;
  if (tls == TlsMode::disabled) {
    try_login(tls, list_allowed_plugins(tls));
  } else if (tls == TlsMode::preferred) {
    log_in_preferring_tls();
  } else {
    log_in_requiring_tls();
  }

  // The library's own message for this error names the wrong plugin.
  if (mysql_errno(get_handle()) == CR_PLUGIN_NOT_ALLOWED) {
    throw Error{printable(address_of(url_)) +
                ": the server requests a cleartext or unsupported authentication plugin. retsim "
                "sends a cleartext password only to a verified server: give ssl-ca."};
  }
  if (mysql_errno(get_handle()) != 0) throw make_error(get_login_hint());
  if (tls >= TlsMode::required && mysql_get_ssl_cipher(get_handle()) == nullptr) {
    throw Error{printable(address_of(url_)) +
                ": the server stopped offering TLS between two connections. Check the network, and "
                "change the password."};
  }
}

// If TLS is enabled in the library and the server has none, caching_sha2_password sends the
// password unencrypted. So the SHA-2 plugins are allowed only once the server's capabilities are
// known.
void MysqlConnection::log_in_preferring_tls() {
  try_login(TlsMode::preferred, std::string{challenge_response_plugins});
  if (mysql_errno(get_handle()) != CR_PLUGIN_NOT_ALLOWED) return;
  const TlsMode tls = server_offers_tls() ? TlsMode::preferred : TlsMode::disabled;
  try_login(tls, list_allowed_plugins(tls));
}

// Unless it verifies the host name, the library logs in to a server without TLS in plain text. So
// the first attempt uses that verification, which sends no credentials on failure.
void MysqlConnection::log_in_requiring_tls() {
  const TlsMode tls = options_.tls;
  try_login(TlsMode::verify_identity, list_allowed_plugins(tls));
  // The library verifies a chain without the host name only if it is given the certificate
  // authority, and only before its version 3.4.
  const bool can_verify_ca = (!url_.ssl_ca.empty() || options_.has_certificate_authority()) &&
                             mysql_get_client_version() < 30400;
  if (mysql_errno(get_handle()) == CR_SSL_CONNECTION_ERROR && server_offers_tls() &&
      (tls == TlsMode::required || (tls == TlsMode::verify_ca && can_verify_ca)))
    try_login(tls, list_allowed_plugins(tls));
}

void MysqlConnection::try_login(TlsMode tls, const std::string& plugins) {
  handle_.reset(mysql_init(nullptr));
  if (!handle_) throw std::bad_alloc{};
  const auto set_option = [&](mysql_option option, const void* value) {
    mysql_options(get_handle(), option, value);
  };
  const unsigned local_infile = 0;
  const my_bool reconnect = 0;  // A new connection would not be in the read-only transaction.
  const unsigned tcp = MYSQL_PROTOCOL_TCP;
  set_option(MYSQL_OPT_CONNECT_TIMEOUT, &connect_timeout_seconds);
  set_option(MYSQL_OPT_READ_TIMEOUT, &read_timeout_seconds);
  set_option(MYSQL_OPT_LOCAL_INFILE, &local_infile);
  set_option(MYSQL_OPT_RECONNECT, &reconnect);
  set_option(MYSQL_OPT_MAX_ALLOWED_PACKET, &longest_row);
  set_option(MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set_option(MARIADB_OPT_RESTRICTED_AUTH, plugins.c_str());
  set_option(MYSQL_OPT_BIND, options_.find_value("bind-address"));
  set_option(MYSQL_SERVER_PUBLIC_KEY, options_.find_value("server-public-key"));
  if (options_.forces_tcp) set_option(MYSQL_OPT_PROTOCOL, &tcp);
  configure_tls(tls);
  mysql_real_connect(get_handle(), select_value(url_.host, options_.find_value("host")),
                     select_value(url_.user, options_.find_value("user")), find_password(),
                     url_.database.c_str(), options_.port,
                     select_value(url_.socket, options_.find_value("socket")), 0);
}

void MysqlConnection::configure_tls(TlsMode tls) {
  const auto enables_tls = static_cast<my_bool>(tls >= TlsMode::preferred);
  const auto verifies_host_name = static_cast<my_bool>(tls == TlsMode::verify_identity);
  mysql_options(get_handle(), MYSQL_OPT_SSL_ENFORCE, &enables_tls);
  mysql_options(get_handle(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies_host_name);
  if (tls == TlsMode::disabled) return;
  for (const auto& [name, option] : tls_library_options) {
    if (const char* value = options_.find_value(name)) mysql_options(get_handle(), option, value);
  }
  if (tls < TlsMode::verify_ca) return;
  mysql_options(get_handle(), MYSQL_OPT_SSL_CA,
                select_value(url_.ssl_ca, options_.find_value("ssl-ca")));
  mysql_options(get_handle(), MYSQL_OPT_SSL_CAPATH, options_.find_value("ssl-capath"));
}

const char* MysqlConnection::find_password() const {
  const char* environment_password = std::getenv("MYSQL_PWD");
  return environment_password != nullptr ? environment_password : options_.find_value("password");
}

bool MysqlConnection::server_offers_tls() const {
  return (handle_->server_capabilities & CLIENT_SSL) != 0;
}

std::string MysqlConnection::get_login_hint() const {
  constexpr std::string_view enable_tls_hint =
      "TLS is disabled by ssl-mode=DISABLED or skip-ssl: remove it from the URL or the option file";
  const bool is_tls_disabled = options_.tls == TlsMode::disabled && server_offers_tls();
  switch (mysql_errno(get_handle())) {
    case CR_SSL_CONNECTION_ERROR:
      return std::string{get_tls_hint()};
    case secure_transport_required_error:
      return is_tls_disabled ? std::string{enable_tls_hint} : "Turn TLS on in the server";
    case ER_DBACCESS_DENIED_ERROR:
    case ER_BAD_DB_ERROR:
      return "Check the URL's database name, and that the user may SELECT from it";
    case CR_CONNECTION_ERROR:
    case CR_CONN_HOST_ERROR:
    case CR_UNKNOWN_HOST:
    case CR_SERVER_LOST:
      return "Check the host, port or socket, and that the server accepts connections";
    case ER_ACCESS_DENIED_ERROR:
    case ER_ACCESS_DENIED_NO_PASSWORD_ERROR:
      break;
    default:
      return "Check the state of the server and of the account";
  }
  // The server reports an unmet REQUIRE clause with the same error as a wrong password.
  if (is_tls_disabled) return fmt::format("The account may require TLS. {}", enable_tls_hint);
  return fmt::format(
      "Check the user name, and the password in MYSQL_PWD or the option file. {}",
      server_offers_tls()
          ? "An account with REQUIRE X509 also needs ssl-cert and ssl-key"
          : "The server offers no TLS, so an account that requires it cannot log in");
}

std::string_view MysqlConnection::get_tls_hint() const {
  if (!server_offers_tls())
    return "Turn TLS on in the server, or allow plain text with ssl-mode=DISABLED";
  if (std::string_view{mysql_error(get_handle())}.contains("Validation of SSL server")) {
    return "The certificate is for another host name, as is one that MySQL generates for itself. "
           "Connect by that name, or check only who signed it with ssl-mode=VERIFY_CA";
  }
  if (options_.tls < TlsMode::verify_ca) {
    return "Check tls-version, ssl-cipher, ssl-cert and ssl-key against the server's settings, or "
           "allow plain text with ssl-mode=DISABLED";
  }
  return "Check that ssl-ca names the authority that signed the server's certificate, and any "
         "other TLS options";
}

Error MysqlConnection::make_error(std::string_view hint) const {
  std::string message = mysql_error(get_handle());
  for (const auto& [name, value] : options_.values) {
    // No message contains these, and a coincidental match would reveal them.
    if (name != "password" && name != "ssl-passphrase") redact_quoted_value(message, name, value);
  }
  return Error{fmt::format("{}: {}. {}.", printable(address_of(url_)), printable(message), hint)};
}

}  // namespace retsim::optimizer
