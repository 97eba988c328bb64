#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/time/calendar.hpp"
#include "model/time/zone.hpp"

namespace retsim {

// A run of one letter, or literal text if `letter` is 0.
struct PatternPart {
  char letter = 0;
  int width = 0;
  std::string literal;
  int padded_width = 0;  // From the letters 'p' before it.
};

// A java.time pattern in US English. Any text makes one; flaw() says whether java.time accepts it.
// Cheap to copy.
class Pattern {
 public:
  Pattern();
  explicit Pattern(std::string_view text);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<PatternPart>& parts() const;
  // Why java.time refuses the pattern, or "" if it does not.
  [[nodiscard]] const std::string& flaw() const;
  // Why labels in text order are not in time order, or "" if they are.
  [[nodiscard]] const std::string& disorder() const;
  [[nodiscard]] bool carries_zone() const;
  // The finest unit that it prints, which is the width of a partition.
  [[nodiscard]] Unit unit() const;

  // These require a pattern without a flaw.
  [[nodiscard]] std::string format(Instant at, const Zone& zone) const;
  // `offset` and `zone` only fill the fields that print them.
  [[nodiscard]] std::string format(WallClock reading, std::chrono::seconds offset,
                                   const Zone& zone) const;
  // The start of the period that prints exactly as `label` in UTC, if there is one. Requires a
  // pattern without disorder.
  [[nodiscard]] std::optional<WallClock> parse(std::string_view label) const;

  bool operator==(const Pattern& other) const { return text() == other.text(); }

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace retsim
