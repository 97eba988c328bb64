#pragma once

#include <vector>

#include "properties/gate/property.hpp"

// Iceberg's own two procedures, with none of OpenHouse's grammar, gates or policies.
namespace retsim {

// Whether it is a direct call that the protocol's `expire` or `orphans` can express.
bool is_plain_call(const VacuumRequest& request);

// For outside code. A variant's direct calls are among vacuum_properties().
std::vector<Property> iceberg_properties();

}  // namespace retsim
