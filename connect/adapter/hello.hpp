#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/tree/cursor.hpp"
#include "model/rules.hpp"

namespace retsim {

// Harmless differences from the reference, by name: {"success_wait_hours", 16}.
using DeclaredSettings = std::map<std::string, std::int64_t>;

// What an adapter says of itself.
struct Hello {
  std::string name;
  std::vector<std::string> ops;
  std::string tzdata;  // "2025b", or "" if it does not say.
  std::vector<std::string> extensions;
  DeclaredSettings settings;
};

// Those settings of `rules` that differ from the reference's.
DeclaredSettings settings_of(const Rules& rules);
// Throws Error for an unknown name or a value out of range.
void apply_settings(const DeclaredSettings& settings, Rules& rules);

namespace protocol {

Hello read_hello(Cursor line);
void write_hello(Value& line, const Hello& hello);

}  // namespace protocol
}  // namespace retsim
