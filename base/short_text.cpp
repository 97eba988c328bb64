#include "base/short_text.hpp"

#include <absl/hash/hash.h>

namespace retsim {

std::uint64_t hash_of_any_text(std::string_view text) {
  return absl::Hash<absl::string_view>{}({text.data(), text.size()});
}

}  // namespace retsim
