#pragma once

#include <string>
#include <string_view>

#include "model/time/instant.hpp"

namespace retsim {

// One kind of maintenance: which tables want it, and how often. A wait has passed only when more
// than its length has elapsed.
struct Strategy {
  std::string operation_type;
  std::string opt_in_property;
  Duration success_wait{};
  Duration failure_wait{};
  Duration timeout{};       // A claimed operation with no result after this long has timed out.
  int strikes = 0;          // This many failures in a row open the breaker. 0 for no breaker.
  Duration breaker_wait{};  // An open breaker lets one attempt through after this long.
};

// The one value of the opt-in property that opts a table in.
inline constexpr std::string_view opted_in_value = "true";

Strategy orphan_files_deletion();

}  // namespace retsim
