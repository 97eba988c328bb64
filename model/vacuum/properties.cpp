#include "model/vacuum/properties.hpp"

#include "base/text.hpp"

namespace retsim::property {

std::string_view text(const TableProperties& properties, std::string_view key) {
  const auto found = properties.find(key);
  return found == properties.end() ? std::string_view{} : found->second;
}

bool is_true(const TableProperties& properties, std::string_view key) {
  return equal_ignoring_case(text(properties, key), "true");
}

std::optional<std::int64_t> integer(const TableProperties& properties, std::string_view key) {
  const std::string_view value = text(properties, key);
  return parse_integer(value.starts_with('+') && !value.starts_with("+-") ? value.substr(1)
                                                                          : value);
}

bool is_replica(const TableProperties& properties) {
  return equal_ignoring_case(text(properties, table_type), "REPLICA_TABLE");
}

TableProperties opted_in() { return {{table_id, "t"}, {vacuum_enabled, "true"}}; }

}  // namespace retsim::property
