#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/tree/cursor.hpp"

namespace retsim {

// Expands aliases and merge keys. Throws Error, naming `file` and the line, if the text is not one
// YAML document, repeats a key, or is past the limits of docs/limits.md.
Tree parse_yaml(std::string_view text, std::string_view file);

// Without a final line end. Text is quoted only where it would not read back the same. YAML
// allows a key of over 1,024 bytes only in a block.
std::string to_yaml(const Value& value);
// How many bytes it would take on one line, not counting quotes and escapes.
std::size_t yaml_width(const Value& value);

}  // namespace retsim
