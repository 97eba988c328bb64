#pragma once

#include <cstdint>
#include <functional>

#include "connect/runner/features.hpp"
#include "properties/gate/drawn.hpp"

namespace retsim {

using NumberedCases = std::function<Drawn(std::uint64_t index)>;

// The same cases, with the first `count` reordered so that each early one tests something that
// those before it did not. A slow adapter sees only a few hundred; these are worth its time. The
// work is done on first use, because an adapter that lacks the operation never needs it.
NumberedCases distinct_first(NumberedCases cases, std::uint64_t count, FeaturesOf describe);

}  // namespace retsim
