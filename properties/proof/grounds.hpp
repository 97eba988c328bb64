#pragma once

#include <string>
#include <vector>

#include "model/time/zone.hpp"
#include "properties/proof/symbolic/solver.hpp"
#include "properties/result.hpp"

// What the proof of a rule rests on.
namespace retsim::proof {

// All the hypotheses about zones, in a sentence.
std::string hypotheses_text();
// Those that the zone does not meet.
std::vector<std::string> hypotheses_broken_by(const Zone& zone);

// Checks the hypotheses against every installed zone, and proves that the shipped settled(),
// first_reaching() and dates_skipped() meet their contracts. Each failure is a gap. It may throw
// symbolic::Interrupted.
Result check_grounds(const symbolic::SolverOptions& options);

}  // namespace retsim::proof
