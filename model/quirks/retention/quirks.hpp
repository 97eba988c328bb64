#pragma once

#include <vector>

#include "model/quirks/quirk.hpp"

namespace retsim {

namespace openhouse {
std::vector<Quirk> retention_quirks();
}

// Mistakes that no revision of OpenHouse makes, but that the gate must catch all the same.
std::vector<Quirk> retention_quirks_seen_elsewhere();

}  // namespace retsim
