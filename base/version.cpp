#include "base/version.hpp"

namespace retsim {

std::string_view retsim_version() { return RETSIM_VERSION; }

}  // namespace retsim
