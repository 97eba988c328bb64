#pragma once

#include <string>
#include <vector>

namespace retsim {

// One line of an explanation: "promise", "2024-01-01 00:00 -08:00", "30 whole days before".
struct Fact {
  std::string name;
  std::string value;
  std::string why;

  bool operator==(const Fact&) const = default;
};

// How a decision was reached. Rules take a pointer to one, which is null when nobody will read it.
using Derivation = std::vector<Fact>;

}  // namespace retsim
