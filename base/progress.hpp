#pragma once

#include <cstdint>
#include <functional>

namespace retsim {

// Any thread may call it. A total of 0 is not known.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void no_progress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

}  // namespace retsim
