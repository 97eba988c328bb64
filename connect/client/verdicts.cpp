#include "connect/client/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "connect/client/plan/injections.hpp"
#include "model/time/time_text.hpp"

namespace retsim::client {
namespace {

// In the order in which a report ranks them.
auto gravity(const Breach& breach) {
  const Violation& violation = breach.violation;
  return std::pair{harm_of(Finding{.invariant = violation.invariant, .kind = violation.kind}),
                   violation.invariant};
}

std::string injection_text(const Injection& injection) {
  if (injection.fault != nullptr) {
    return fmt::format("{} on `{}`", injection.fault->name, point_text(injection.at));
  }
  return fmt::format("{} before `{}`", class_of(injection), point_text(injection.at));
}

Derivation story_of(const Race& race) {
  std::string job{name_of(race.job)};
  if (const auto cutoff = race.task().older_than) {
    job += fmt::format(", of what is over {} old", to_text(race.task().at - *cutoff));
  }
  if (const auto keep = race.table().settings.keep) {
    const Zone zone = race.table().settings.zone.value_or(Zone{});
    job += fmt::format(", keeping {} in {} by the column `{}`, at {}",
                       periods_text({keep->count, keep->granularity}), zone.id(),
                       retsim::name_of(race.table().column), local_and_utc(race.task().at, zone));
  }
  Derivation story{{"job", job}};
  for (const Injection& injection : race.injections) {
    story.push_back({"injected", injection_text(injection)});
  }
  return story;
}

// A race reports one violation of each invariant, so a waiver's bounds must apply to the others
// too.
void add_loss(Violation& reported, const Violation& other) {
  if (reported.loss && other.loss) {
    reported.loss->add(*other.loss);
  } else {
    reported.loss.reset();
  }
}

// A greater loss is news, because a waiver for the known one must not accept it.
bool is_known_breach(const Breach& breach, const std::vector<Breach>& known) {
  const Breach* match = find_like(breach, known);
  if (match == nullptr) return false;
  const std::optional<Loss>& loss = breach.violation.loss;
  return !loss || !match->violation.loss || loss->is_within(*match->violation.loss);
}

}  // namespace

std::string FailedRace::cause() const {
  std::vector<std::string> classes;
  std::ranges::transform(race.injections, std::back_inserter(classes), class_of);
  return breach.violation.kind + (classes.empty() ? "" : ", after " + join(classes, " and "));
}

std::vector<Finding> FailedRace::findings() const {
  const std::string scenario = write_race(race);
  const auto finding_for = [&](const Breach& one) {
    RaceLanes lanes = trace;
    for (std::size_t step = 0; step < lanes.steps.size(); ++step) {
      lanes.steps[step].losing = step == one.step;
    }
    return Finding{.invariant = one.violation.invariant,
                   .cause = cause(),
                   .failures = 1,
                   .witness = {.headline = one.violation.what,
                               .story = story_of(race),
                               .scenario = scenario,
                               .picture = std::move(lanes),
                               .size = scenario.size()},
                   .draft = {.loss = one.violation.loss},
                   .kind = one.violation.kind};
  };
  std::vector<Finding> all{finding_for(breach)};
  std::ranges::transform(consequences, std::back_inserter(all), finding_for);
  return all;
}

const Breach* find_like(const Breach& breach, const std::vector<Breach>& breaches) {
  const auto found = std::ranges::find_if(breaches, [&](const Breach& other) {
    return other.violation.invariant == breach.violation.invariant &&
           other.violation.kind == breach.violation.kind;
  });
  return found == breaches.end() ? nullptr : &*found;
}

std::vector<FailedRace> failures_in(const Race& race, const Outcome& outcome,
                                    const InvariantSet& selected,
                                    const std::vector<Breach>& known) {
  std::vector<FailedRace> failures;
  for (const Breach& breach : outcome.breaches) {
    if (!selected.has(breach.violation.invariant) || is_known_breach(breach, known)) continue;
    failures.push_back({race, outcome.trace, breach});
  }
  if (race.injections.empty() || failures.empty()) return failures;
  FailedRace gravest =
      *std::ranges::min_element(failures, {}, [](const auto& one) { return gravity(one.breach); });
  for (const FailedRace& failed : failures) {
    const Violation& violation = failed.breach.violation;
    const auto has_same_invariant = [&](const Breach& breach) {
      return breach.violation.invariant == violation.invariant;
    };
    const auto consequence = std::ranges::find_if(gravest.consequences, has_same_invariant);
    if (has_same_invariant(gravest.breach)) {
      add_loss(gravest.breach.violation, violation);
    } else if (consequence != gravest.consequences.end()) {
      add_loss(consequence->violation, violation);
    } else {
      gravest.consequences.push_back(failed.breach);
    }
  }
  return {std::move(gravest)};
}

void count_race(const Outcome& outcome, const std::string& method, Result& result) {
  Coverage& coverage = result.coverage[method];
  ++coverage.totals["cases"];
  coverage.totals["runs"] += outcome.runs;
  coverage.totals["requests"] += outcome.requests;
  if (!outcome.breakdown.empty()) return;
  if (outcome.was_killed_while_retrying) {
    // A client that gives up on a failed read may go on to delete live files.
    result.gaps.insert(
        "The client was killed at its deadline, so retsim did not see what it does when it stops "
        "retrying a lasting fault. Lower its retry count, or raise --timeout.");
  }
  coverage.invariants = coverage.invariants.with(outcome.checked);
  outcome.checked.for_each([&](Invariant invariant) { ++result.cases[invariant]; });
  for (const std::string& ref : outcome.hazards) {
    result.notes.insert(fmt::format(
        "A hazard of the catalog, which fails nothing: a {} that was acknowledged just before "
        "expiry's commit is gone, with its snapshot. No client can prevent that. A catalog can, by "
        "answering 409 when a ref holds a snapshot that a commit removes.",
        ref));
  }
}

std::string gap_for(const std::string& breakdown) {
  std::vector<std::string> parts;
  for (const std::string_view line : split(trim(breakdown), '\n')) {
    parts.push_back(printable(trim(line).substr(0, 300)));
  }
  return "No verdict: " + join(parts, " | ");
}

}  // namespace retsim::client
