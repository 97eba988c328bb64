#pragma once

#include <string>
#include <string_view>
#include <vector>

// Keeps secrets out of output, by replacing each with REDACTED.
namespace retsim {

// The most bytes between a URL's "://" and the '@' that ends its credentials.
inline constexpr std::size_t max_credentials_size = 4096;

// Whether a variable, option, property or header of this name holds a secret, as GITHUB_TOKEN,
// --password and s3.secret-access-key do, and --token-file does not.
bool is_secret_name(std::string_view name);

// `value`, unless the property `name` holds a secret.
std::string_view redact_property(std::string_view name, std::string_view value);

// Redacts the credentials and the secret parameters of each URL in `text`, which may be JSON, YAML
// or HTML.
std::string redact_urls(std::string_view text);

// Redacts the URL credentials in a shell command, and the values that have secret names. Quotes
// stay balanced, and a reference such as "$TOKEN" stays, so that the command can still be run.
std::string redact_command(std::string_view command);

// Redacts what a command prints, or a message that quotes it.
class Redactor {
 public:
  // The known secrets are those in `command`, and the environment variables with secret names.
  explicit Redactor(std::string_view command);

  // Redacts the known secrets, URLs, and values that `text` itself gives a secret name.
  [[nodiscard]] std::string redact(std::string_view text) const;

 private:
  void add_secret(std::string_view value);

  std::vector<std::string> secrets_;
};

}  // namespace retsim
