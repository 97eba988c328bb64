#pragma once

#include <string_view>
#include <vector>

#include "properties/proof/claims.hpp"

namespace retsim::proof {

// The shipped rule with one fault planted in it, and the claim that must then fail.
struct Mutant {
  std::string_view name;
  const Claim* claim;
  RetentionLayout layout;
  Rule rule;
};

const std::vector<Mutant>& mutants();

}  // namespace retsim::proof
