#pragma once

#include <cstdint>

namespace retsim {

// The most memory that this process has held at once.
std::uint64_t peak_memory_bytes();

}  // namespace retsim
