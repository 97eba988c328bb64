#pragma once

#include <functional>
#include <map>
#include <string>

namespace retsim {

// An Iceberg table's properties.
using TableProperties = std::map<std::string, std::string, std::less<>>;

}  // namespace retsim
