#include "reports/stories/trace.hpp"

#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

constexpr std::size_t max_trace_steps = 500;

}  // namespace

Trace::Trace(const std::optional<Zone>& zone) : zone_(zone.value_or(Zone{})) {
  if (zone) lanes.zone = zone->id();
}

void Trace::add(Instant at, const sim::Line& line) {
  if (!line.idle) idle_lines_.clear();
  if (line.idle && !idle_lines_.insert(line.text).second) return;
  // Past the limit, each step replaces the one before, unless that one broke an invariant.
  if (lanes.steps.size() >= max_trace_steps && !lanes.steps.back().losing) {
    ++steps_left_out;
    lanes.steps.pop_back();
  }
  lanes.steps.push_back({printable(line.actor), at, printable(line.text), line.fault});
}

void Trace::mark(Instant at, Invariant invariant) {
  const bool is_first = broken_at_.try_emplace(invariant, at).second;
  if (is_first && !lanes.steps.empty()) lanes.steps.back().losing = true;
}

Witness Trace::witness(const Violation& violation) const {
  Witness witness{.headline = violation.what, .picture = lanes};
  if (const auto broken = broken_at_.find(violation.invariant); broken != broken_at_.end()) {
    witness.story.push_back({"moment", local_and_utc(broken->second, zone_)});
  }
  if (!violation.assumption.empty()) {
    witness.story.push_back({"broken assumption", std::string{violation.assumption}});
  }
  return witness;
}

}  // namespace retsim
