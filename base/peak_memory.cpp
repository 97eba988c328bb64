#include "base/peak_memory.hpp"

#include <sys/resource.h>

#include <fstream>
#include <string>

namespace retsim {

// getrusage is only the fallback, because it also counts what the parent held when it forked.
std::uint64_t peak_memory_bytes() {
  std::ifstream status{"/proc/self/status"};
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace retsim
