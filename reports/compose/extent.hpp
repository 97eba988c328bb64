#pragma once

#include <set>
#include <string>

#include "properties/result.hpp"
#include "reports/document.hpp"

// Where and when a finding was seen.
namespace retsim::reports {

// "1,204 failing cases, 1970 to 2100 and 2 other years, in 3 zones: America/Los_Angeles, ..."
std::string extent_of(const Finding& finding);
Figure zones_figure(const Finding& finding);
Folded folded_zones(const Finding& finding);

// "1970-1974, 1980"
std::string ranges_text(const std::set<int>& numbers);

}  // namespace retsim::reports
