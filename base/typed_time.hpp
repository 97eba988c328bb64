#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace retsim {

// A date and time as people type it: year first, with '-' or '/', then optionally 'T' or a space
// and a time, then optionally 'Z', 'UTC' or, after a time, an offset.
struct TypedTime {
  std::chrono::local_time<std::chrono::microseconds> reading;
  std::optional<std::chrono::seconds> offset;
};

// Digits past the microsecond are dropped, as Spark and Iceberg drop them. Throws Error.
TypedTime parse_time(std::string_view text);
// As java.time reads one: a sign, then h, hh, hhmm, hh:mm, hhmmss or hh:mm:ss, up to 18 hours.
std::optional<std::chrono::seconds> parse_offset(std::string_view text);

}  // namespace retsim
