#pragma once

#include "model/analyzer/rules.hpp"
#include "model/retention/rules.hpp"
#include "model/vacuum/rules.hpp"

namespace retsim {

// The stages and settings of all three features. The defaults are the reference's.
struct Rules {
  RetentionRules retention;
  VacuumRules vacuum;
  AnalyzerRules analyzer;
};

}  // namespace retsim
