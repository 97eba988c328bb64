#include "properties/proof/counterexample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "model/time/time_text.hpp"
#include "model/time/zone_database.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"

namespace retsim::proof {
namespace {

using namespace std::chrono_literals;
using symbolic::between;
using symbolic::number;
using symbolic::ShortZone;

constexpr Instant recent_year = std::chrono::sys_days{std::chrono::year{2024} / 1 / 1};
constexpr Instant future_year = std::chrono::sys_days{std::chrono::year{2040} / 1 / 1};
constexpr Duration leap_year = 366 * 24h;
// The first so many of distinct_changes() have every kind among them.
constexpr std::size_t changes_to_solve_for = 64;
// The steps of a hard query get slower as it goes on, so the default limit could take minutes.
constexpr std::uint32_t example_query_limit = 100'000;
constexpr int steps_per_unit = 24;

std::optional<FailingCase> replay(const RetentionRequest& request, const Variant& variant,
                                  Invariant invariant) {
  symbolic::Solver::current().throw_if_interrupted();
  if (request.now < start_of_year_1 || request.now >= end_of_year_9999) return {};
  const CasePtr one = retention_case(request, {invariant});
  Trial trial = try_case(*one, variant);
  if (trial.broke(invariant) == nullptr) return {};
  const Violation violation = *trial.broke(invariant);
  return FailingCase{std::make_shared<TriedCase>(TriedCase{{one}, &variant, std::move(trial)}),
                     violation};
}

Finding finding_of(const FailingCase& failing) {
  const FailingCase smallest = failing.shrunk([](const auto&) { return true; }, Deadline::max());
  return {.invariant = smallest.violation().invariant,
          .cause = smallest.violation().kind,
          .failures = 1,
          .witness = smallest.witness()};
}

// Returns `request` with partitions of at least an hour, for enumerating steps. Finer labels have
// up to 3.6 billion steps in an hour.
RetentionRequest widen_to_hourly(const RetentionRequest& request) {
  RetentionLayout layout = layout_of(request);
  layout.width = std::max(layout.width, Unit::hour);
  return request_for(layout, request.now, request.policy.count, request.policy.zone_or_utc());
}

// Returns both sides of the first steps after `start`: of the partition's width, and of the
// policy's unit.
std::vector<Instant> list_steps_from(const RetentionRequest& request, Instant start) {
  const Unit unit = request.policy.granularity;
  std::vector<Instant> steps;
  for (const Unit width : std::set{unit, std::min(unit, request.partition_width())}) {
    const RetentionRequest stepper =
        request_for({unit, ColumnKind::label, width}, {}, 1, request.policy.zone_or_utc());
    steps.append_range(
        steps_between(stepper, start, start + steps_per_unit * average_length(width)));
  }
  return steps;
}

// Returns both sides of the steps at which the run, and then its cutoff, crosses `change`.
std::vector<Instant> list_steps_around(const RetentionRequest& request,
                                       const OffsetChange& change) {
  RetentionRequest stepper = widen_to_hourly(request);
  // With a larger count, the cutoff reaches the change only after year 9999.
  const auto max_count =
      (end_of_year_9999 - change.at) / average_length(request.policy.granularity);
  if (stepper.policy.count > max_count) stepper.policy.count = 1;
  return steps_around(stepper, change);
}

struct Candidate {
  // A move across the date line happens once, so any other failure says more.
  std::pair<bool, std::uint64_t> rank;
  RetentionRequest request;
};

// Requests to replay. Their number does not grow with the count or with finer labels.
class CandidateList {
 public:
  explicit CandidateList(const RetentionLayout& layout) : layout_(layout) {}

  void add_ordinary_days(std::int64_t count, Instant start) {
    for (const Zone& zone : familiar_zones()) {
      const RetentionRequest request = request_for(layout_, {}, count, zone);
      add_requests(request, list_steps_from(request, start), false);
    }
  }

  void add_clock_changes(std::int64_t count) {
    for (const auto& [zone, change] : distinct_changes()) {
      const RetentionRequest request = request_for(layout_, {}, count, zone);
      add_requests(request, list_steps_around(request, change),
                   std::chrono::abs(change.after - change.before) > 12h);
    }
  }

  std::optional<Finding> find_simplest_failure(const Variant& variant, Invariant invariant) {
    std::ranges::stable_sort(candidates_, {}, &Candidate::rank);
    for (const Candidate& candidate : candidates_) {
      if (const auto failing = replay(candidate.request, variant, invariant)) {
        return finding_of(*failing);
      }
    }
    return {};
  }

 private:
  void add_requests(RetentionRequest request, const std::vector<Instant>& times, bool is_rare) {
    for (const Instant now : times) {
      request.now = now;
      candidates_.push_back({{is_rare, complexity(request)}, request});
    }
  }

  RetentionLayout layout_;
  std::vector<Candidate> candidates_;
};

// The last resort, before saying that no real zone fails: every change that was ever made, the
// latest first. Those after 2040 only repeat today's rules.
std::optional<FailingCase> at_any_real_change(const Variant& variant, const RetentionLayout& layout,
                                              std::int64_t count, Invariant invariant) {
  std::map<std::tuple<Instant, std::chrono::seconds, std::chrono::seconds>, Zone, std::greater<>>
      zones;
  for (const std::string& name : zone_names()) {
    const Zone zone = Zone::named(name);
    for (const auto& [at, before, after] : zone.changes()) {
      if (at < future_year) zones.try_emplace({at, before, after}, zone);
    }
  }
  for (const auto& [change, zone] : zones) {
    RetentionRequest request = request_for(layout, {}, count, zone);
    const auto& [at, before, after] = change;
    for (const Instant now : list_steps_around(request, {at, before, after})) {
      request.now = now;
      if (auto failing = replay(request, variant, invariant)) return failing;
    }
  }
  return {};
}

// Puts ever looser questions to the solver, about a zone of two changes.
class FailureSolver {
 public:
  FailureSolver(const Run& run, const Term& fails, const Variant& variant, Invariant invariant)
      : run_(run), variant_(variant), invariant_(invariant) {
    run.theory.solver.cap_limit(example_query_limit);
    run.theory.solver.assume(run.theory.zone.is(zone_));
    run.theory.solver.assume(fails);
  }

  std::optional<FailingCase> on_an_ordinary_day() {
    for (const Term& when : {is_in_year(run_.now, recent_year), symbolic::truth(true)}) {
      for (const Zone& zone : familiar_zones()) {
        const Term offset = number(zone.offset_at(recent_year));
        const Term is_steady = first().before == offset && first().after == offset;
        if (auto failing = in_zone(zone, when && is_steady && changes_once())) return failing;
      }
    }
    return {};
  }

  // Returns 1, unless the claim fails only with other counts.
  std::int64_t find_failing_count() {
    if (example_of(run_.count == 1)) return 1;
    const std::optional<z3::model> example = example_of(symbolic::truth(true));
    return example ? symbolic::value_in(*example, run_.count) : 1;
  }

  std::optional<FailingCase> at_a_real_change() {
    if (!example_of(changes_once())) return {};
    const std::span<const ZoneChange> all = distinct_changes();
    for (const auto& [zone, change] : all.first(std::min(all.size(), changes_to_solve_for))) {
      const Term is_it = first().at == number(change.at) && changes_once() &&
                         first().before == number(change.before) &&
                         first().after == number(change.after) &&
                         run_.theory.calendar.is_real_around(change.at);
      if (auto failing = in_zone(zone, is_it)) return failing;
    }
    return {};
  }

  std::string in_an_invented_zone() {
    const Term is_plausible = changes_once() && is_usual_offset(first().before) &&
                              is_usual_offset(first().after) && is_in_year(first().at, future_year);
    for (const Term& wish :
         {is_plausible, is_in_year(first().at, future_year), symbolic::truth(true)}) {
      const std::optional<z3::model> example = example_of(wish);
      if (!example) continue;
      const Zone zone = zone_in(*example);
      const RetentionRequest request = request_in(*example, zone);
      // The judge compares with a zone of this fixed offset, and those end at 18 h.
      if (invariant_ == Invariant::dst_consistency &&
          std::chrono::abs(zone.offset_at(request.now)) > 18h)
        continue;
      if (const auto failing = replay(request, variant_, invariant_)) {
        return fmt::format("{} Keep {} there, and run at {}. {}", rules_text(zone),
                           periods_text(request.policy), to_text(request.now),
                           failing->violation().what);
      }
    }
    return "";
  }

 private:
  [[nodiscard]] const ShortZone::Change& first() const { return zone_.changes.front(); }
  [[nodiscard]] Term changes_once() const { return zone_.changes.back().after == first().after; }

  [[nodiscard]] Term is_in_year(const Term& at, Instant start) const {
    return between(number(start), at, number(start + leap_year)) &&
           run_.theory.calendar.is_real_around(start);
  }

  static Term is_usual_offset(const Term& offset) {
    return between(number(-12h), offset, number(14h)) &&
           symbolic::quotient(offset, Duration{15min}.count()) * number(15min) == offset;
  }

  // Giving up here loses only an example, so the search goes on, but not for long.
  std::optional<z3::model> example_of(const Term& wish) {
    if (tries_left_ == 0) return {};
    try {
      return run_.theory.solver.example_of(wish);
    } catch (const symbolic::GaveUp&) {
      --tries_left_;
      return {};
    }
  }

  // An example can miss, as the zone has other changes and distant months are not the real ones.
  std::optional<FailingCase> in_zone(const Zone& zone, const Term& wish) {
    if (misses_left_ == 0) return {};
    const std::optional<z3::model> example = example_of(wish);
    if (!example) return {};
    std::optional<FailingCase> failing = replay(request_in(*example, zone), variant_, invariant_);
    if (!failing) --misses_left_;
    return failing;
  }

  [[nodiscard]] RetentionRequest request_in(const z3::model& example, const Zone& zone) const {
    return request_for(run_.layout, Instant{Duration{symbolic::value_in(example, run_.now)}},
                       symbolic::value_in(example, run_.count), zone);
  }

  [[nodiscard]] Zone zone_in(const z3::model& example) const {
    const auto seconds = [&](const Term& term) {
      return std::chrono::floor<std::chrono::seconds>(Duration{symbolic::value_in(example, term)});
    };
    std::vector<OffsetChange> changes;
    for (const auto& [at, before, after] : zone_.changes) {
      if (seconds(before) == seconds(after)) continue;
      changes.push_back({Instant{seconds(at)}, seconds(before), seconds(after)});
    }
    return invented_zone(seconds(first().before), std::move(changes));
  }

  static std::string rules_text(const Zone& zone) {
    std::string text = "Its offset is " + offset_text(zone.offset_at(Instant::min()));
    for (const OffsetChange& change : zone.changes()) {
      text += fmt::format(", and {} from {}", offset_text(change.after), to_text(change.at));
    }
    return text + '.';
  }

  const Run& run_;
  const Variant& variant_;
  Invariant invariant_;
  ShortZone zone_{2};
  int tries_left_ = 2;
  int misses_left_ = 8;
};

}  // namespace

std::optional<Finding> search_real_zones(const Variant& variant, const RetentionLayout& layout,
                                         Invariant invariant) {
  CandidateList candidates{layout};
  for (const std::int64_t count : {1, 2, 30, 1000})
    candidates.add_ordinary_days(count, recent_year);
  for (const std::int64_t count : {1, 2}) candidates.add_clock_changes(count);
  return candidates.find_simplest_failure(variant, invariant);
}

std::optional<Finding> search_near_example(const Run& run, const z3::model& example,
                                           const Variant& variant, Invariant invariant) {
  const std::int64_t count = symbolic::value_in(example, run.count);
  CandidateList candidates{run.layout};
  candidates.add_ordinary_days(count, recent_year);
  candidates.add_ordinary_days(count, Instant{Duration{symbolic::value_in(example, run.now)}});
  // The solver's calendar is approximate, so a count that reaches back almost to year 1 may need a
  // later run than the example's.
  candidates.add_ordinary_days(
      count, end_of_year_9999 - steps_per_unit * average_length(run.layout.granularity));
  candidates.add_clock_changes(count);
  return candidates.find_simplest_failure(variant, invariant);
}

Counterexample solve_for_failure(const Run& run, const Term& fails, const Variant& variant,
                                 Invariant invariant) {
  FailureSolver solver{run, fails, variant, invariant};
  if (const auto failing = solver.on_an_ordinary_day()) return {finding_of(*failing)};
  if (const auto failing =
          at_any_real_change(variant, run.layout, solver.find_failing_count(), invariant)) {
    return {finding_of(*failing)};
  }
  // Before the real changes, which could use up the solver's tries.
  std::string invented = solver.in_an_invented_zone();
  if (const auto failing = solver.at_a_real_change()) return {finding_of(*failing)};
  return {.in_invented_zone = std::move(invented)};
}

}  // namespace retsim::proof
