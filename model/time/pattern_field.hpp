#pragma once

#include <optional>
#include <string>

#include "model/time/pattern.hpp"

// The single letters of a java.time pattern.
namespace retsim {

struct FieldKind {
  char letter;
  int most_width;
  // It prints the same text throughout any period of this unit. Absent for a zone or an offset.
  std::optional<Unit> unit;
};

// Null if java.time has no such field at this width.
const FieldKind* field_kind(const PatternPart& part);

// Everything that a field can print.
struct Moment {
  WallClock reading;
  Civil civil;
  std::chrono::seconds offset;
  Zone zone;
};

// Throws Error for the names of zones and of times of day, which need the JDK's locale data.
void append_field(std::string& text, const PatternPart& part, const Moment& moment);

}  // namespace retsim
