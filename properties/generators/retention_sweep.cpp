#include "properties/retention/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/invariants/judge/promise.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

enum class When : std::uint8_t {
  before_change,
  at_change,
  after_change,   // The next step.
  cutoff_before,  // Just before the cutoff reaches the change.
  cutoff_at,
  cutoff_after,
};

struct Setup {
  const char* keep;
  ColumnKind column;
  const char* pattern;
  When moment;
};

// What to try at each change, in the order in which implementations tend to get it wrong.
constexpr std::array<Setup, 23> setups{{
    {"1h", ColumnKind::label, "yyyy-MM-dd-HH", When::at_change},
    {"1d", ColumnKind::label, "yyyy-MM-dd", When::before_change},
    {"1h", ColumnKind::instant, "", When::at_change},
    {"1d", ColumnKind::label, "yyyy-MM-dd", When::cutoff_at},
    {"1h", ColumnKind::label, "yyyy-MM-dd-HH", When::cutoff_before},
    {"1d", ColumnKind::instant, "", When::after_change},
    {"1d", ColumnKind::label, "yyyy-MM-dd", When::at_change},
    {"24h", ColumnKind::wall_clock, "", When::after_change},
    {"1d", ColumnKind::label, "yyyy-MM-dd-HH", When::cutoff_at},
    {"1d", ColumnKind::wall_clock, "", When::cutoff_before},
    {"1h", ColumnKind::wall_clock, "", When::cutoff_at},
    {"2h", ColumnKind::label, "yyyy-MM-dd-HH", When::after_change},
    {"1d", ColumnKind::label, "yyyy-MM-dd-HH", When::before_change},
    {"1d", ColumnKind::instant, "", When::cutoff_after},
    {"1h", ColumnKind::instant, "", When::after_change},
    {"1d", ColumnKind::instant, "", When::before_change},
    {"30d", ColumnKind::label, "yyyyMMdd", When::cutoff_before},
    {"1m", ColumnKind::label, "yyyy-MM", When::before_change},
    {"1h", ColumnKind::label, "yyyy-MM-dd HH:mm", When::cutoff_before},
    {"1m", ColumnKind::instant, "", When::cutoff_at},
    {"400d", ColumnKind::instant, "", When::cutoff_after},
    {"9000h", ColumnKind::label, "yyyyMMddHH", When::cutoff_before},
    {"1m", ColumnKind::label, "yyyy-MM-dd", When::cutoff_at},
}};

Instant next_step(const RetentionRequest& run, Instant after) {
  return steps_between(run, after, after).back();
}

Instant instant_of(When moment, const RetentionRequest& run, const OffsetChange& change) {
  if (moment == When::before_change) return change.at - 1us;
  if (moment == When::at_change) return change.at;
  if (moment == When::after_change) return next_step(run, change.at);
  // The first run at which a row from just before the change may go.
  const Instant crossing = release_of(change.at - 1us, run);
  if (moment == When::cutoff_before) return crossing - 1us;
  return moment == When::cutoff_at ? crossing : next_step(run, crossing);
}

CasePtr case_at(const ZoneChange& where, const Setup& setup) {
  RetentionRequest run;
  run.policy = parse_keep(setup.keep);
  run.column = {.kind = setup.column, .pattern = Pattern{setup.pattern}};
  run.session_zone = Zone::named("UTC");
  run.policy.zone = where.zone;
  run.now = instant_of(setup.moment, run, where.change);
  run.labels = sample_labels(run);
  InvariantSet compared;
  if (setup.moment == When::at_change) compared.add(Invariant::dst_consistency);
  return retention_case(std::move(run), compared);
}

}  // namespace

DistinctCases distinct_retention_cases() {
  const std::vector<ZoneChange>& changes = distinct_changes();
  // Both lists have their most telling entries first. Each further setup comes with four further
  // changes, so the first few hundred cases pair the oddest changes with the likeliest mistakes.
  std::vector<std::pair<std::size_t, std::size_t>> order;
  for (std::size_t change = 0; change < changes.size(); ++change) {
    for (std::size_t setup = 0; setup < setups.size(); ++setup) order.emplace_back(change, setup);
  }
  std::ranges::stable_sort(order, {},
                           [](const auto& pair) { return std::max(pair.first / 4, pair.second); });
  const std::uint64_t count = order.size();
  return {.bounds = fmt::format("{} around one offset change of each of {} shapes from 1970 to "
                                "2100, the most distinct first.",
                                count_of(setups.size(), "run"), with_commas(changes.size())),
          .invariants = cutoff_invariants(),
          .count = count,
          .at = [&changes, order = std::move(order)](std::uint64_t index) {
            return case_at(changes[order.at(index).first], setups.at(order.at(index).second));
          }};
}

}  // namespace retsim
