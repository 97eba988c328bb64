#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "model/subject.hpp"

namespace retsim {

// How the offset that a subject gives a zone compares with ours.
enum class OffsetGap : std::uint8_t {
  none,   // Or none that can be seen.
  small,  // Up to 2 hours, as when a country changes its summer time or its zone.
  large,
};

// Learns a subject's offsets from `format` or, failing that, from hourly retention.
class ZoneReader {
 public:
  explicit ZoneReader(const Subject& subject) : subject_(&subject) {}

  OffsetGap gap_at(const Zone& zone, Instant at);
  bool differs(const Zone& zone, Instant at) { return gap_at(zone, at) != OffsetGap::none; }

 private:
  [[nodiscard]] std::optional<OffsetGap> gap_in_format(const Zone& zone, Instant at) const;
  [[nodiscard]] OffsetGap gap_in_retention(const Zone& zone, Instant at) const;

  const Subject* subject_;
  std::map<std::pair<std::string, Instant>, OffsetGap> known_;
};

}  // namespace retsim
