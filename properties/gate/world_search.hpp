#pragma once

#include <functional>

#include "base/deadline.hpp"
#include "properties/gate/world_judge.hpp"
#include "sim/search.hpp"

namespace retsim {

// Told of each violation, one at a time, nearest first. It returns false to stop the search.
using OnViolation = std::function<bool(const Violation&, const sim::Path&)>;

// Judges every move of a search, which goes no further along a path than its first violation.
// `judge` says how, and receives the counts. The search is incomplete if `deadline` passes.
sim::SearchReport search_world(const sim::Scenario& scenario, WorldJudge& judge,
                               const OnViolation& on_violation,
                               sim::Reduction reduction = sim::Reduction::on,
                               Deadline deadline = Deadline::max());

}  // namespace retsim
