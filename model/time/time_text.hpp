#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/typed_time.hpp"
#include "model/time/instant.hpp"
#include "model/time/zone.hpp"

namespace retsim {

// RFC 3339 with Z, with seconds, and with 3 or 6 more digits only if needed.
std::string to_text(Instant at);
// "2024-03-10 02:30"; seconds and their fraction only if needed.
std::string to_text(WallClock reading);
// "1 d 5 h 30 min"; parse_duration reads it back.
std::string to_text(Duration length);
// "1d5h30min", for a command line.
std::string compact_text(Duration length);
// "+05:30", with seconds only if needed.
std::string offset_text(std::chrono::seconds offset);
// "2024-01-31 18:00 -08:00 (2024-02-01T02:00:00Z)", or only the instant in a zone that is UTC.
std::string local_and_utc(Instant at, const Zone& zone);

// These throw Error.
// Refuses a time without an offset, or one that its offset takes outside the years 1 to 9999.
Instant parse_instant(std::string_view text);
// Reads a time without an offset in `zone`, and refuses one that is skipped or repeated there.
Instant parse_instant(std::string_view text, const Zone& zone);
// "90m", "36h", "1d12h", "3 days", "1 h 30 min", "250ms", "0"; a leading '-' negates.
Duration parse_duration(std::string_view text);
// An age, counted back from `now`, or a date and time. One without an offset needs the zone.
Instant parse_when(std::string_view text, Instant now, const std::optional<Zone>& zone);

}  // namespace retsim
