#pragma once

#include <map>
#include <string>

namespace retsim::client {

using Variables = std::map<std::string, std::string>;

// retsim's own environment, without the variables that would override those that it gives a client.
Variables get_inherited_environment();

// Removes the settings of catalogs, cloud services, databases, agents and proxies.
Variables remove_service_settings(Variables environment);

}  // namespace retsim::client
