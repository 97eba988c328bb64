#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "properties/gate/case.hpp"
#include "properties/gate/choices.hpp"

namespace retsim {

// A generator of cases, run under RapidCheck.
struct Property {
  std::string name;    // "random retention"
  std::string bounds;  // What the generator covers, in a sentence.
  std::string brief;   // The same in a few words, or "".
  InvariantSet invariants;
  std::vector<std::string_view> probes;  // Rare situations that its cases must reach.
  std::uint64_t quick_cases = 0;         // Standard effort runs 8 times as many, full 80 times.
  bool in_protocol = true;               // Whether an outside process can be asked its requests.
  std::function<CasePtr(Choices&)> generate;
  // Its only choice is among `quick_cases` fixed cases, so each is drawn once, at any effort.
  bool is_list = false;
};

std::vector<Property> retention_properties();
std::vector<Property> vacuum_properties();
std::vector<Property> analyzer_properties();

}  // namespace retsim
