#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "properties/gate/drawn.hpp"
#include "properties/gate/gate.hpp"

namespace retsim {

// A numbered supply of cases, the most distinct first, so that any prefix is a fair sample.
struct Source {
  std::string name;
  std::string bounds;
  std::string brief;
  InvariantSet invariants;
  std::string operation;    // Of its requests.
  bool in_protocol = true;  // Whether every outside process can be asked them.
  std::uint64_t count = 0;  // What this effort and shard ask for.
  std::uint64_t core = 0;   // The first of those. Without them all there is no verdict.
  std::function<Drawn(std::uint64_t index)> at;

  // So many are run before any source gets more.
  [[nodiscard]] std::uint64_t least() const { return std::min<std::uint64_t>(core, 10); }
};

// The sweep and every property that bears on the selected invariants; also, when none is left out,
// questions about zone names, patterns and counts, which no invariant judges.
std::vector<Source> sources_for(const GateOptions& options);

}  // namespace retsim
