#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/time/zone.hpp"

namespace retsim {

struct ZoneRules {
  std::string id;
  std::chrono::seconds first_offset{};
  std::vector<OffsetChange> changes;
  // Whether the last 400 years of changes go on for ever, as the calendar itself does.
  bool repeats = false;
};

// The rules of an IANA name, or nothing if the database has no such name. Throws Error if the
// database is missing or damaged.
std::optional<ZoneRules> load_zone_rules(std::string_view name);

// A zone that no database has, for a counterexample or a test. Its rules are never freed.
Zone invented_zone(std::chrono::seconds first_offset, std::vector<OffsetChange> changes);

// Whether the database's index has this as another name of a zone, even if its file is missing.
bool is_indexed_link(std::string_view name);

}  // namespace retsim
