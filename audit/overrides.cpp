#include "audit/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/question.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::audit {
namespace {

constexpr std::string_view usual_age = "OpenHouse's default, as the table has no history policy";

std::string_view origin_of(const Phase& phase, const TableProperties& properties) {
  if (phase.origin.source == CutoffSource::retain) return "the statement's RETAIN";
  if (phase.origin.source == CutoffSource::older_than) return "the call's older_than";
  return has_history_policy(properties) ? "the table's history policy" : usual_age;
}

}  // namespace

void note_overrides(const Table& table, const VacuumOutcome& outcome, Findings& findings) {
  const auto expiry = std::ranges::find(outcome.phases, Phase::Kind::expire, &Phase::kind);
  if (expiry == outcome.phases.end()) return;
  const TableProperties& properties = table.state.table.properties;
  const bool has_own_cutoff = expiry->origin.source != CutoffSource::iceberg_default;
  const std::string age = to_text(expiry->now - expiry->cutoff);
  if (has_own_cutoff && origin_of(*expiry, properties) == usual_age) {
    for (Fact& step : findings.vacuum.steps) {
      if (step.name == "expiry cutoff") step.why = fmt::format("{} ago: {}", age, usual_age);
    }
  }
  if (const auto own = property::integer(properties, property::max_snapshot_age);
      own && has_own_cutoff) {
    findings.notes.push_back(fmt::format(
        "The property '{}' keeps snapshots for {}, but it is overridden with {}, by {}.",
        property::max_snapshot_age, to_text(times(*own, std::chrono::milliseconds{1})), age,
        origin_of(*expiry, properties)));
  }
  const auto own_count = property::integer(properties, property::min_snapshots);
  for (const Phase& phase : outcome.phases) {
    if (phase.kind != Phase::Kind::expire || !own_count || phase.retain_last == *own_count)
      continue;
    findings.notes.push_back(
        fmt::format("The property '{}' is {}, but it is overridden with {}, by {}.",
                    property::min_snapshots, *own_count, phase.retain_last,
                    table.state.retain_last ? "the call's retain_last"
                                            : "the versions of the table's history policy"));
  }
}

}  // namespace retsim::audit
