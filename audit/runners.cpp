#include "audit/runners.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::audit {
namespace {

bool admits_command(const VacuumRules& rules, const TableProperties& properties) {
  try {
    rules.require_opt_in(properties);
    return rules.has_command;
  } catch (const Error&) {
    return false;
  }
}

bool is_direct_call(Runner runner) {
  return runner == Runner::expiry_call || runner == Runner::orphan_call;
}

}  // namespace

std::vector<Runner> select_runners(const VacuumRules& rules, const TableProperties& properties) {
  if (!properties.contains(property::table_id)) return {Runner::expiry_call, Runner::orphan_call};
  if (admits_command(rules, properties)) return {Runner::command};
  return {Runner::expiry_job, Runner::orphan_job};
}

Variant get_effective_variant(const Variant& variant, const std::vector<Runner>& runners) {
  if (std::ranges::none_of(runners, is_direct_call)) return variant;
  std::vector<const Quirk*> quirks = variant.quirks();
  // Iceberg's other two defects, with shared locations and aliases, already make a table UNKNOWN.
  for (const char* name : {"expiry-compares-text", "escaped-path-unmatched", "unknown-age-is-old",
                           "backup-bypassed"}) {
    if (!std::ranges::contains(quirks, find_quirk(name))) quirks.push_back(find_quirk(name));
  }
  return variant.with_quirks(quirks);
}

std::string describe_runner(Runner runner) {
  switch (runner) {
    case Runner::command:
      return "VACUUM";
    case Runner::expiry_job:
      return "OpenHouse's expiry job";
    case Runner::orphan_job:
      return "OpenHouse's orphan job";
    case Runner::expiry_call:
      return "Iceberg's expire_snapshots";
    case Runner::orphan_call:
      return "Iceberg's remove_orphan_files";
  }
  std::unreachable();
}

}  // namespace retsim::audit
