#pragma once

#include <string_view>

namespace retsim {

std::string_view retsim_version();

}  // namespace retsim
