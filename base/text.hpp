#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace retsim {

// Letter case and white space are ASCII's, whatever the locale.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::string_view trim(std::string_view text);
// Removes the leading run of these characters from `text`, and returns it.
std::string_view take(std::string_view& text, std::string_view characters);
std::vector<std::string_view> split(std::string_view text, char separator);
// With one allocation.
std::string concatenated(std::initializer_list<std::string_view> parts);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// Nothing if `text` is not an optional minus sign and digits, or does not fit.
std::optional<std::int64_t> parse_integer(std::string_view text);
// Decodes %20 and the like, once. A stray '%' stays.
std::string percent_decoded(std::string_view text);

// "1,234,567".
std::string with_commas(std::uint64_t number);
// "1 row", "1,200 rows".
std::string count_of(std::uint64_t number, std::string_view noun);

// The columns that printable text takes on a terminal: two for a wide character such as 表, and
// none for a combining mark.
std::size_t display_width(std::string_view text);
// The longest start of `text` that takes at most `width` columns.
std::string_view cut_to_width(std::string_view text, std::size_t width);

// Users' text made safe for a terminal: what is invisible or broken becomes an escape.
std::string printable(std::string_view text);
// Users' text inside a message: printable, cut short if long, in single quotes.
std::string in_quotes(std::string_view text);
// Users' text as one word of a shell command.
std::string shell_word(std::string_view text);
// "--zone UTC", or "--zone=-08:00" where the value would look like another flag.
std::string shell_flag(std::string_view flag, std::string_view value);

// "Did you mean 'x'? " for the candidate closest to `word`, or "" if none is close.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace retsim
