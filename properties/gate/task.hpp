#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "properties/gate/blame.hpp"
#include "properties/gate/gate.hpp"
#include "properties/gate/world_judge.hpp"

namespace retsim {

// A piece of the gate's work on a variant: at most a second or so, on one thread. Its result
// depends only on the effort, the seed and the variant.
struct Task {
  InvariantSet invariants;
  std::function<Result(const Blame&)> run;
  std::string_view feature;  // As in Catalogue::feature, if it concerns only one.
};

// Each lists its most telling tasks first, because the self-test stops at its first catch.
std::vector<Task> random_tasks(Effort effort, std::uint64_t seed);
std::vector<Task> sweep_tasks(Effort effort);
std::vector<Task> world_tasks(Effort effort, std::uint64_t seed);

// Judges every interleaving of a scenario that has bounds for a search. Its coverage goes by the
// name "search", and a search that runs out of states leaves a gap.
Result explore(const sim::Scenario& scenario, const Blame& blame, CheckLevel level);

// How many times over each property's quick cases are run.
std::uint64_t rounds_at(Effort effort);

}  // namespace retsim
