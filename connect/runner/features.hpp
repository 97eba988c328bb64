#pragma once

#include <set>
#include <string>

#include "model/variant.hpp"
#include "properties/gate/case.hpp"

namespace retsim {

// Names for what a case puts to the test. A rule is tested only where it decides the outcome, so
// each input is nudged in turn, and the case is known by the nudges that change the answer. The
// model thus helps to order the cases; it judges none.
std::set<std::string> features_of(const Case& one, const Variant& reference);
// For a retention case: how its run and its promise lie among the zone's clock changes.
std::set<std::string> clock_features_of(const Case& one, const Variant& reference);

using FeaturesOf = decltype(&features_of);

}  // namespace retsim
