#pragma once

#include <array>
#include <string_view>

#include "properties/invariant.hpp"
#include "properties/proof/run.hpp"

namespace retsim::proof {

struct Claim {
  std::string_view name;  // Completes "It is proved that ...".
  std::string_view statement;
  Invariant invariant;  // The one that it supports, and that judges a counterexample.
  Term (*holds)(const Run&);
};

namespace claim {
extern const Claim never_early;
extern const Claim no_overflow;
extern const Claim whole_partitions;
extern const Claim never_overdue;
extern const Claim never_moves_back;
extern const Claim longer_keeps_more;
}  // namespace claim

inline constexpr std::array all_claims{&claim::never_early,      &claim::no_overflow,
                                       &claim::whole_partitions, &claim::never_overdue,
                                       &claim::never_moves_back, &claim::longer_keeps_more};

}  // namespace retsim::proof
