#include "analyze/sources/mysql_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"

namespace retsim::optimizer {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_option_file = 1 << 20;
constexpr std::size_t most_option_files = 100;

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool take_prefix(std::string& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.erase(0, prefix.size());
  return true;
}

// The first name of each entry is canonical, and the others are its aliases.
constexpr std::array<std::string_view, 17> allowed_string_options{
    "host servername",
    "socket unix-socket",
    "bind-address",
    "user",
    "password passwd password1",
    "server-public-key server-public-key-path",
    "ssl-ca tls-ca",
    "ssl-capath tls-capath",
    "ssl-key tls-key",
    "ssl-cert tls-cert",
    "ssl-cipher tls-cipher",
    "ssl-crl tls-crl",
    "ssl-crlpath tls-crlpath",
    "ssl-passphrase tls-passphrase",
    "ssl-fp tls-fp",
    "ssl-fplist ssl-fp-list tls-fplist",
    "tls-version"};

// A '#' outside quotes starts a comment. Within quotes, a backslash escapes the next character.
std::string_view strip_comment(std::string_view line) {
  std::optional<char> open_quote;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (open_quote) {
      if (line[i] == *open_quote) open_quote.reset();
      if (line[i] == '\\') ++i;
    } else if (line[i] == '#') {
      return line.substr(0, i);
    } else if (line[i] == '"' || line[i] == '\'') {
      open_quote = line[i];
    }
  }
  return line;
}

// Removes enclosing quotes and decodes escapes. An unknown escape keeps its backslash.
std::string decode_option_value(std::string_view text) {
  constexpr std::string_view escape_letters = "btnrs\"'\\";
  constexpr std::string_view decoded_characters = "\b\t\n\r \"'\\";
  if (text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\''))
    text = text.substr(1, text.size() - 2);
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && escape_letters.contains(text[i + 1])) {
      value += decoded_characters[escape_letters.find(text[++i])];
    } else {
      value += text[i];
    }
  }
  return value;
}

struct OptionLine {
  std::string name;  // In lower case, with hyphens, and without the prefixes below.
  std::string value;
  bool is_loose = false;    // "loose-"
  bool is_negated = false;  // "skip-" or "disable-"

  [[nodiscard]] bool parse_boolean() const {
    if (value.empty() || is_among(lower_case(value), "1 on true yes")) return !is_negated;
    if (is_among(lower_case(value), "0 off false no")) return is_negated;
    throw Error{fmt::format("the value of {} is neither on nor off. Write 1 or 0.", name)};
  }
};

OptionLine parse_option_line(std::string_view line) {
  line = strip_comment(line);
  const std::size_t equals = line.find('=');
  OptionLine option{.name = lower_case(trim(line.substr(0, equals)))};
  if (equals != line.npos) option.value = decode_option_value(trim(line.substr(equals + 1)));
  std::ranges::replace(option.name, '_', '-');
  while (true) {
    if (take_prefix(option.name, "loose-")) {
      option.is_loose = true;
    } else if (take_prefix(option.name, "skip-") || take_prefix(option.name, "disable-")) {
      option.is_negated = true;
    } else if (!take_prefix(option.name, "enable-")) {
      return option;
    }
  }
}

std::uint16_t parse_port(std::string_view value) {
  const bool has_suffix = value.ends_with('k') || value.ends_with('K');
  const std::int64_t multiplier = has_suffix ? 1024 : 1;
  if (has_suffix) value.remove_suffix(1);
  const std::int64_t count = parse_integer(value).value_or(-1);
  if (count < 0 || count > UINT16_MAX / multiplier)
    throw Error{"port is not a number from 0 to 65535. Correct it."};
  return static_cast<std::uint16_t>(count * multiplier);
}

// The client library matches case-sensitively, and allows every version if none matches.
std::string normalize_tls_versions(std::string_view value) {
  std::vector<std::string> versions;
  for (const std::string_view item : split(value, ',')) {
    std::string version = lower_case(trim(item));
    if (!take_prefix(version, "tlsv") || !is_among(version, "1 1.0 1.1 1.2 1.3"))
      throw Error{"tls-version has an unknown version. Write, for example, TLSv1.2,TLSv1.3."};
    versions.push_back("TLSv" + (version == "1" ? "1.0" : version));
  }
  return join(versions, ",");
}

[[noreturn]] void refuse_tls_option(std::string_view name) {
  // Any other name may include a value whose '=' was omitted.
  const bool is_known_name =
      is_among(name, "tls-ciphersuites tls-sni-servername ssl-fips-mode ssl-session-data");
  throw Error{fmt::format(
      "retsim cannot honour {}, and TLS may be weaker without it. Move it to the [mysql] group, "
      "or name another file with --option-file.",
      is_known_name ? in_quotes(name) : "this TLS option")};
}

bool is_readable_option_file(const fs::path& file) {
  std::error_code not_regular;
  return fs::file_size(file, not_regular) <= largest_option_file && std::ifstream{file};
}

class OptionReader {
 public:
  // As in MySQL, a file that is missing or unreadable is skipped.
  void read(const fs::path& file) {
    if (!is_readable_option_file(file)) return;
    const fs::path canonical_path = fs::canonical(file);
    if (std::ranges::contains(include_stack_, canonical_path)) return;
    if (++file_count_ > most_option_files)
      throw Error{"over 100 option files are included. Name a simpler one with --option-file."};
    const std::string bytes{std::istreambuf_iterator{std::ifstream{file}.rdbuf()}, {}};
    if (trim(bytes).empty()) return;
    const std::string place = printable(file.string());
    const std::string text = decode_text(bytes, place);
    std::string group;
    std::size_t number = 0;
    include_stack_.push_back(canonical_path);
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      try {
        read_line(trim(line), group);
      } catch (const Error& error) {
        throw Error{fmt::format("{}:{}: {}", place, number, error.what())};
      }
    }
    include_stack_.pop_back();
  }

  // Of keys that disagree, the strictest holds.
  [[nodiscard]] MysqlOptions options() const {
    MysqlOptions all = options_;
    if (ssl_mode_) {
      all.tls = *ssl_mode_;
    } else if (!ssl_.value_or(true)) {
      all.tls = TlsMode::disabled;
    } else if (all.has_certificate_authority()) {
      all.tls = TlsMode::verify_ca;
    }
    if (ssl_.value_or(false)) all.tls = std::max(all.tls, TlsMode::required);
    if (verifies_server_) all.tls = TlsMode::verify_identity;
    return all;
  }

 private:
  void read_line(std::string_view line, std::string& group) {
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) return;
    if (line.starts_with("!includedir")) {
      read_folder(trim(line.substr(11)));
    } else if (line.starts_with("!include")) {
      read(trim(line.substr(8)));
    } else if (line.starts_with('[')) {
      group = lower_case(trim(line.substr(1, line.find(']') - 1)));
    } else if (group.empty()) {
      throw Error{"this line is in no group. Put [client] above it."};
    } else if (is_among(group, "client client-server client-mariadb retsim")) {
      apply_option(parse_option_line(line));
    }
  }

  void read_folder(const fs::path& folder) {
    std::error_code unreadable;
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder, unreadable}) {
      if (entry.path().extension() == ".cnf") files.insert(entry.path());
    }
    for (const fs::path& file : files) read(file);
  }

  void apply_option(const OptionLine& option) {
    const std::string& name = option.name;
    const auto* allowed = std::ranges::find_if(
        allowed_string_options, [&](std::string_view names) { return is_among(name, names); });
    if (allowed != allowed_string_options.end()) {
      set_string_option(std::string{split(*allowed, ' ').front()}, option);
    } else if (name == "port") {
      options_.port = parse_port(option.value);
    } else if (name == "protocol") {
      options_.forces_tcp = is_among(lower_case(option.value), "tcp 1");
    } else if (name == "ssl-mode") {
      ssl_mode_ = parse_tls_mode(option.value);
    } else if (is_among(name, "ssl ssl-enforce tls-enforce")) {
      ssl_ = option.parse_boolean();
    } else if (is_among(name, "ssl-verify-server-cert tls-verify-peer")) {
      verifies_server_ = option.parse_boolean();
    } else if ((name.starts_with("ssl") || name.starts_with("tls")) && !option.is_loose) {
      refuse_tls_option(name);
    }
  }

  void set_string_option(const std::string& name, const OptionLine& option) {
    // The client library parses a host with ';' as a connection string, which can set any option,
    // and one with "://" as the name of a plugin to load.
    if (name == "host" && (option.value.contains(';') || option.value.contains("://")))
      throw Error{"host contains ';' or '://'. Write only a host name or an IP address."};
    if (option.is_negated || option.value.empty()) {
      options_.values.erase(name);
    } else {
      options_.values[name] =
          name == "tls-version" ? normalize_tls_versions(option.value) : option.value;
    }
  }

  std::vector<fs::path> include_stack_;
  std::size_t file_count_ = 0;
  std::optional<TlsMode> ssl_mode_;
  MysqlOptions options_;
  std::optional<bool> ssl_;
  bool verifies_server_ = false;
};

std::vector<fs::path> usual_option_files() {
  std::vector<fs::path> files{"/etc/my.cnf", "/etc/mysql/my.cnf"};
  const char* server_home = std::getenv("MARIADB_HOME");
  if (server_home == nullptr) server_home = std::getenv("MYSQL_HOME");
  if (server_home != nullptr) files.push_back(fs::path{server_home} / "my.cnf");
  if (const char* home = std::getenv("HOME")) files.push_back(fs::path{home} / ".my.cnf");
  return files;
}

}  // namespace

TlsMode parse_tls_mode(std::string_view text) {
  constexpr std::array<std::string_view, 5> names{"DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA",
                                                  "VERIFY_IDENTITY"};
  const auto* found = std::ranges::find(names, upper_case(text));
  if (found != names.end()) return static_cast<TlsMode>(found - names.begin());
  throw Error{fmt::format("ssl-mode is not one that MySQL has. Use one of {}.",
                          join({names.begin(), names.end()}, ", "))};
}

const char* MysqlOptions::find_value(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? nullptr : found->second.c_str();
}

bool MysqlOptions::has_certificate_authority() const {
  return values.contains("ssl-ca") || values.contains("ssl-capath");
}

MysqlOptions read_mysql_options(const std::string& file) {
  if (!file.empty() && file != "/dev/null" && !is_readable_option_file(file)) {
    throw Error{
        fmt::format("--option-file: {} is not a readable file of at most 1 MiB. Check the path and "
                    "its permissions.",
                    in_quotes(file))};
  }
  OptionReader reader;
  for (const fs::path& each : file.empty() ? usual_option_files() : std::vector<fs::path>{file})
    reader.read(each);
  return reader.options();
}

}  // namespace retsim::optimizer
