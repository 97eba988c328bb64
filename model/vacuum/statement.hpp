#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace retsim {

// VACUUM name(.name)* [REMOVE ORPHAN FILES] [RETAIN n HOURS]
struct VacuumStatement {
  std::vector<std::string> table;
  bool remove_orphans = false;
  std::optional<std::int64_t> retain_hours;

  bool operator==(const VacuumStatement&) const = default;
};

// Throws Error, naming the character at which the text leaves the grammar.
VacuumStatement parse_vacuum(std::string_view text);
std::string to_text(const VacuumStatement& statement);

}  // namespace retsim
