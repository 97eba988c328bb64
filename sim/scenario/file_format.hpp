#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

inline constexpr std::size_t max_scenario_bytes = std::size_t{4} << 20U;

// Only a scenario for a real client has the key `client`, which connect/client reads.
enum class Player : std::uint8_t { simulator, client };

// Throws Error, naming `file` and the line.
Scenario read_scenario(const std::string& text, std::string_view file,
                       Player player = Player::simulator);
// Everything but the expectations and the bounds of a search, which no counterexample has.
std::string write_scenario(const Scenario& scenario);

}  // namespace retsim::sim
