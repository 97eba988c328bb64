#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "properties/gate/property.hpp"

namespace retsim {

// Past a page of 100 or 1,000, a batch of 1,024, an IN list of 1,000 and Python's depth of calls.
// It leaves a last page that is not full.
inline constexpr std::size_t past_usual_limits = 1'111;

// A case with one long list, which can be made at any length from 1.
struct LongList {
  std::string_view items;  // "files in the listing"
  std::function<CasePtr(std::size_t length)> make;
  std::size_t length = past_usual_limits;
};

// Gives the property one case for each list. A case shrinks to the least length at which it fails.
Property with_long_lists(Property property, std::vector<LongList> lists);

}  // namespace retsim
