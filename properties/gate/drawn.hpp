#pragma once

#include <cstdint>
#include <functional>

#include "properties/gate/property.hpp"

namespace retsim {

using StillFails = std::function<bool(const Case&)>;

// A generated case, and the way to make the same choices again, smaller.
struct Drawn {
  CasePtr value;
  // The smallest case that still fails, in at most this many tries. Null for a case that no
  // generator made.
  std::function<CasePtr(const StillFails&, std::size_t tries)> shrink_choices;
};

// The property's case number `index`: the same for a seed, on any machine.
Drawn draw(const Property& property, std::uint64_t seed, std::uint64_t index);

// Tries at most `budget` smaller cases: Case::simpler(), and the generator's own choices.
CasePtr shrink(const Drawn& failing, const StillFails& still_fails, std::size_t budget);

}  // namespace retsim
