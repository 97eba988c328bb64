#include "sim/scenario/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace retsim::sim {
namespace {

bool can_show(const Event& event, Observable what) {
  const Verb verb = event.verb;
  if (verb == Verb::settle) return true;
  const bool cleans_up = verb == Verb::vacuum || verb == Verb::work || verb == Verb::maintain;
  const bool removes_files = cleans_up && event.runner != Runner::expiry_job;
  switch (what) {
    case Observable::promise:
    case Observable::cutoff_label:
    case Observable::dropped:
    case Observable::malformed:
      return verb == Verb::retention;
    case Observable::cutoff:
      return verb == Verb::retention || cleans_up;
    case Observable::expired:
      return verb == Verb::vacuum && event.runner != Runner::orphan_job &&
             event.runner != Runner::orphan_call;
    case Observable::deleted:
      return removes_files || uploads_files(verb);
    case Observable::moved:
      return removes_files;
    case Observable::inserted:
    case Observable::inserted_at:
      return verb == Verb::analyze || verb == Verb::maintain;
    default:
      return true;
  }
}

// `events` start the jobs that the expectations are about, and `subject` names them.
void check_expectations(const std::vector<Expectation>& expectations, std::span<const Event> events,
                        std::string_view subject, std::vector<Warning>& warnings) {
  const auto is_blank = [](const std::string& text) { return trim(text).empty(); };
  for (const Expectation& expectation : expectations) {
    const auto& values = expectation.values;
    if (expectation.what == Observable::says &&
        (values.empty() || std::ranges::any_of(values, is_blank))) {
      warnings.push_back({expectation.line, "any trace meets an empty 'says'. Give it some text."});
    }
    const auto shows_it = [&](const Event& event) { return can_show(event, expectation.what); };
    if (std::ranges::any_of(events, shows_it)) continue;
    warnings.push_back(
        {expectation.line, fmt::format("{} never gives '{}', so expecting it tests nothing.",
                                       subject, name_of(expectation.what))});
  }
}

}  // namespace

std::vector<Warning> idle_expectations(const Scenario& scenario) {
  static const Event launched{.verb = Verb::work};
  std::vector<Warning> warnings;
  std::map<std::string_view, const Event*> starts;  // By the name of the job.
  for (const Event& event : scenario.timeline) {
    const Event* start = &event;
    if (event.verb == Verb::resume) {
      start = starts.contains(event.job) ? starts.at(event.job) : &launched;
    } else if (!event.job.empty()) {
      starts.emplace(event.job, &event);
    }
    const std::string_view verb =
        start->runner == Runner::command ? name_of(start->verb) : name_of(start->runner);
    check_expectations(event.expectations, {start, 1}, in_quotes(verb), warnings);
  }
  check_expectations(scenario.expectations, scenario.timeline, "this timeline", warnings);
  return warnings;
}

}  // namespace retsim::sim
