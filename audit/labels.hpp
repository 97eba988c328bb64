#pragma once

#include <optional>
#include <string_view>

#include "model/time/pattern.hpp"

// Reads labels as a table's writer meant them. Both functions require a pattern without a flaw.
namespace retsim::audit {

// The start of the period that prints as `label`. Unlike Pattern::parse, it also reads patterns
// whose labels do not sort.
std::optional<WallClock> time_of_label(const Pattern& pattern, std::string_view label);

// Whether some label starts like this. Iceberg keeps only the start of a long value.
bool can_start_label(const Pattern& pattern, std::string_view start);

}  // namespace retsim::audit
