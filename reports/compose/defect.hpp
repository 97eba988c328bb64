#pragma once

#include <string>
#include <vector>

#include "properties/result.hpp"

// Findings grouped by their cause, and ranked.
namespace retsim::reports {

// One cause often breaks several invariants. A report shows it once, by its most harmful finding.
struct Defect {
  Finding finding;  // With the zones and years of them all.
  std::vector<Invariant> also_breaks;
};
// Worst first.
std::vector<Defect> defects_of(const Result& result);
// By harm, and within one harm merged code first. Waived findings come last.
bool is_worse(const Finding& one, const Finding& other);

// "spring-forward-short (R2)"
std::string cause_of(const Finding& finding);
// "all but single-shape"
std::string revisions_text(const std::vector<std::string>& revisions);

}  // namespace retsim::reports
