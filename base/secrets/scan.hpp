#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Finds the secrets that base/secrets.hpp redacts.
namespace retsim::secrets {

// The offsets from `begin` up to, but not including, `end`.
struct ByteRange {
  std::size_t begin;
  std::size_t end;
};
using ByteRanges = std::vector<ByteRange>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> candidates);
bool is_alphanumeric(char byte);
bool is_name_byte(char byte);
// The offset of the first of `bytes` at or after `from`, or the size of `text`.
std::size_t find_end(std::string_view text, std::string_view bytes, std::size_t from);
// The name that ends at the offset `end`.
std::string_view get_name_before(std::string_view text, std::size_t end);
// "s3.sessionToken" gives s3, session and token.
std::vector<std::string> split_name(std::string_view name);

// The size of the credentials at the start of `rest`, which follows a URL's "://".
std::size_t measure_credentials(std::string_view scheme, std::string_view rest);
// Both append to `found`.
void find_url_secrets(std::string_view text, ByteRanges& found);
void find_named_values(std::string_view text, ByteRanges& found);

struct CommandSecrets {
  ByteRanges ranges;                // In the command. They include no quote that the shell removes.
  std::vector<std::string> values;  // With the quoting removed.
};
CommandSecrets find_command_secrets(std::string_view command);

}  // namespace retsim::secrets
