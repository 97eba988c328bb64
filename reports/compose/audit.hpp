#pragma once

#include <string>
#include <vector>

#include "audit/findings.hpp"
#include "properties/result.hpp"

namespace retsim::reports {

struct AuditReport {
  std::vector<audit::Findings> tables;  // Never empty.
  bool is_fleet = false;
  std::size_t most_rows = 10;      // Of each list in text and HTML. JSON always has all.
  bool shows_safe_tables = false;  // Of a fleet, in full. Otherwise each is just a row.
  std::vector<std::string> views;  // Of a fleet. They were skipped.
};

Verdict verdict_of(audit::Safety safety);
// "SAFE", "DAMAGED", "UNKNOWN", "UNSAFE"
std::string word_for(audit::Safety safety);

// The table as it stands, with one run of each kind of maintenance. Throws Error if that would be
// larger than a scenario file may be.
std::string audit_scenario(const audit::Table& table, const audit::Findings& findings);

}  // namespace retsim::reports
