#pragma once

#include <cstddef>

namespace retsim {

inline constexpr std::size_t cache_line = 64;

// Starts to load some memory into the cache, without waiting for it.
inline void prefetch(const void* start, std::size_t bytes) {
  if (bytes == 0) return;
  const auto* first = static_cast<const char*>(start);
  for (std::size_t at = 0; at < bytes; at += cache_line) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes - 1);
  asm volatile("");  // Or GCC takes this for a function without effect, and drops the calls.
}

}  // namespace retsim
