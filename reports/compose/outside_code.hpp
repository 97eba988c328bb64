#pragma once

#include <string>

#include "properties/result.hpp"
#include "reports/document.hpp"

// What a result says to those who gate their own code.
namespace retsim::reports {

// " declined 639 of 1,050 cases, and", to follow the subject's name; or "" if it answered all.
std::string declined_text(const Result& result);
// A waiver file that accepts each finding that fails the run, and no more.
Blocks ready_waivers(const Result& result);

}  // namespace retsim::reports
