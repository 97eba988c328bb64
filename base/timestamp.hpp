#pragma once

#include <cstdint>
#include <string_view>

#include "base/typed_time.hpp"

namespace retsim {

// How to read 01/02/2026.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

// A time as a database, a store or a spreadsheet prints it: year first, a month's name, dd.MM.yyyy,
// AM and PM, or a count since 1970. Throws Error, also for 01/02/2026 in an unknown order.
TypedTime parse_timestamp(std::string_view text, DateOrder order);

}  // namespace retsim
