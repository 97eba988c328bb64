#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/time/instant.hpp"

namespace retsim {

struct OffsetChange {
  Instant at;
  std::chrono::seconds before;
  std::chrono::seconds after;

  bool operator==(const OffsetChange&) const = default;
};

// A stretch of time with one offset: `begin` is inside it and `end` is not.
struct OffsetSpan {
  Instant begin;
  Instant end;
  std::chrono::seconds offset;
};

struct ZoneRules;

// An IANA zone or a fixed offset. As cheap to copy as a pointer, and safe to share among threads.
class Zone {
 public:
  Zone();  // The fixed offset Z.
  // By java.time's rules for zone text. find() returns nothing where named() throws Error.
  static std::optional<Zone> find(std::string_view text);
  static Zone named(std::string_view text);

  // The id that java.time prints: "America/Los_Angeles", "+05:30", "Z".
  [[nodiscard]] const std::string& id() const;
  [[nodiscard]] OffsetSpan span_at(Instant at) const;
  [[nodiscard]] std::chrono::seconds offset_at(Instant at) const { return span_at(at).offset; }
  [[nodiscard]] WallClock wall(Instant at) const { return utc_reading(at + offset_at(at)); }
  // Every change up to at least the year 2400, in order. span_at() knows the later ones too.
  [[nodiscard]] std::span<const OffsetChange> changes() const;
  [[nodiscard]] bool is_always_utc() const;

  bool operator==(const Zone&) const = default;

 private:
  explicit Zone(const ZoneRules& rules) : rules_(&rules) {}
  const ZoneRules* rules_;
};

struct Unique {
  Instant at;
};
struct Skipped {  // 02:30 on 2024-03-10 in Los Angeles
  Instant gap_end;
};
struct Repeated {  // 01:30 on 2024-11-03 in Los Angeles
  Instant first;
  Instant second;
};
std::variant<Unique, Skipped, Repeated> resolve(const Zone& zone, WallClock reading);

// The first instant at which the clock shows `reading` or later.
Instant first_reaching(const Zone& zone, WallClock reading);
// The least reading that the clock shows at or after `at`. It differs from the wall clock only
// just before clocks go back.
WallClock settled(const Zone& zone, Instant at);
// What java.time and Spark do: a skipped reading moves forward by the length of the gap; a repeated
// one keeps the offset that `hint` has if it can, and is otherwise the earlier instant.
Instant resolve_as_java(const Zone& zone, WallClock reading, std::optional<Instant> hint = {});

// The zone and link names of the system's database (TZDIR, or /usr/share/zoneinfo), sorted.
const std::vector<std::string>& zone_names();
// "2025b", or "unknown".
const std::string& tzdata_version();

}  // namespace retsim
