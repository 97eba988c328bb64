#pragma once

#include <string>
#include <vector>

#include "model/variant.hpp"
#include "properties/result.hpp"

namespace retsim {

struct ScenarioFile {
  std::string name;  // "-" for standard input.
  std::string text;
};

// Replays or searches each scenario, and judges it. A violation fails the run unless the scenario
// expects it; so does an expectation that is not met. Throws Error, before it runs any, if a file
// is malformed.
Result run_scenarios(const std::vector<ScenarioFile>& files, const Variant& variant);

}  // namespace retsim
