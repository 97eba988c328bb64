#include "properties/gate/scenarios.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "properties/gate/attribution.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/gate/expectations.hpp"
#include "properties/gate/task.hpp"
#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"

namespace retsim {
namespace {

std::string place_of(const ScenarioFile& file) {
  return file.name == "-" ? "standard input" : printable(file.name);
}

// The simulator knows no invariants, so their names are checked here.
void check_invariant_names(std::vector<sim::Expectation>& expectations, const ScenarioFile& file) {
  for (sim::Expectation& expectation : expectations) {
    if (expectation.what != sim::Observable::violation) continue;
    for (std::string& name : expectation.values) {
      try {
        name = name_of(invariant_named(name));
      } catch (const Error& error) {
        throw Error{fmt::format("{}:{}: {}", place_of(file), expectation.line, error.what())};
      }
    }
  }
}

sim::Scenario read(const ScenarioFile& file) {
  sim::Scenario scenario = sim::read_scenario(file.text, place_of(file));
  check_invariant_names(scenario.expectations, file);
  for (sim::Event& event : scenario.timeline) check_invariant_names(event.expectations, file);
  return scenario;
}

class ScenarioRun {
 public:
  ScenarioRun(const ScenarioFile& file, const sim::Scenario& scenario, const Blame& blame)
      : file_(file),
        scenario_(scenario),
        blame_(blame),
        replay_{.file = file.name == "-" ? place_of(file) : file.name,
                .title = scenario.title,
                .subject_flag = blame.variant().flag()} {}

  Result run() && {
    scenario_.exploration ? search() : replay();
    for (const sim::Warning& warning : scenario_.warnings) add(warning);
    const bool has_failed = has_failed_ || !result_.objections.empty();
    if (result_.cases.empty() && !has_checked_an_expectation_) {
      result_.gaps.insert(place_of(file_) + " puts no invariant to the test, and expects nothing.");
    }
    const bool is_unsure = !result_.gaps.empty();
    replay_.verdict = has_failed ? Verdict::fail : is_unsure ? Verdict::unknown : Verdict::pass;
    result_.replays.push_back(std::move(replay_));
    return std::move(result_);
  }

 private:
  void replay() {
    ExpectationJudge judge{scenario_, blame_.variant()};
    judge.finish(sim::replay(scenario_, blame_.variant().rules(), judge));
    judge.cases.add_to(result_);
    Coverage& coverage = result_.coverage["replay"];
    for (const auto& counted : result_.cases) coverage.invariants.add(counted.first);
    coverage.bounds = "The one order of steps that each scenario states.";
    coverage.totals["steps"] = judge.steps;
    replay_.trace = judge.trace.lanes;
    if (judge.trace.steps_left_out > 0) {
      replay_.outcomes.push_back("The trace leaves out " +
                                 count_of(judge.trace.steps_left_out, "step") +
                                 " near its end, which were judged all the same.");
    }
    for (const ExpectationJudge::Answer& answer : judge.answers) add(answer);
    for (const sim::Warning& warning : judge.warnings) add(warning);
    for (const Violation& first : judge.violations) {
      const auto unexpected = judge.unexpected.find(first.invariant);
      const bool is_expected = unexpected == judge.unexpected.end();
      const Violation& shown = is_expected ? first : unexpected->second;
      tell(shown.invariant, shown.what, shown.assumption, is_expected);
      if (!is_expected) add_finding(result_, finding_for(shown, judge.trace));
    }
  }

  // A scenario that a person wrote is blamed, but shown as it is.
  [[nodiscard]] Finding finding_for(const Violation& violation, const Trace& trace) const {
    Finding finding = blame_.cause_of(violation, [&](const Variant& other) {
      return reproduce(violation, scenario_, other, CheckLevel::all).has_value();
    });
    finding.failures = 1;
    finding.witness = trace.witness(violation);
    finding.witness.scenario = file_.text;
    finding.witness.size = file_.text.size();
    if (file_.name != "-") {
      finding.witness.command =
          fmt::format("retsim run {} {}", replay_.subject_flag, shell_word(file_.name));
    }
    return finding;
  }

  void search() {
    result_ = explore(scenario_, blame_, CheckLevel::all);
    result_.probes.clear();
    Coverage& coverage = result_.coverage.at("search");
    replay_.outcomes.push_back(fmt::format("{} That is {} and {}, to depth {}.", coverage.bounds,
                                           count_of(coverage.totals.at("states"), "state"),
                                           count_of(coverage.totals.at("dead ends"), "dead end"),
                                           coverage.highest.at("depth")));
    coverage.bounds =
        "Every order of the steps of each scenario, within the bounds that it states.";
    for (const Finding& finding : result_.findings) {
      const auto* lanes = std::get_if<RaceLanes>(&finding.witness.picture);
      if (lanes != nullptr && replay_.trace.steps.empty()) replay_.trace = *lanes;
      tell(finding.invariant, finding.witness.headline, "",
           expects(scenario_.expectations, finding.invariant));
    }
    for (const Invariant invariant : all_invariants()) {
      if (!expects(scenario_.expectations, invariant) || !result_.gaps.empty() ||
          std::ranges::count(result_.findings, invariant, &Finding::invariant) > 0) {
        continue;
      }
      add({scenario_.expectations.front().line, false,
           fmt::format("violation: expected {}, but no order breaks it.", name_of(invariant))});
    }
    std::erase_if(result_.findings, [&](const Finding& finding) {
      return expects(scenario_.expectations, finding.invariant);
    });
  }

  void add(const ExpectationJudge::Answer& answer) {
    replay_.outcomes.push_back(fmt::format("Line {}, {}", answer.line, answer.sentence));
    has_checked_an_expectation_ = true;
    if (answer.is_met) return;
    result_.objections.insert(
        fmt::format("{}:{}: {}", place_of(file_), answer.line, answer.sentence));
  }

  void add(const sim::Warning& warning) {
    result_.notes.insert(
        fmt::format("{}:{}: warning: {}", place_of(file_), warning.line, warning.text));
  }

  void tell(Invariant invariant, const std::string& what, std::string_view assumption,
            bool is_expected) {
    std::string sentence = fmt::format("{} breaks{}. {}", name_of(invariant),
                                       is_expected ? ", as the scenario expects" : "", what);
    if (!assumption.empty()) sentence.append(" This assumption does not hold: ").append(assumption);
    replay_.outcomes.push_back(std::move(sentence));
    has_failed_ = has_failed_ || !is_expected;
    if (!is_expected) return;
    result_.notes.insert(
        fmt::format("{} shows a violation of {} on purpose.", place_of(file_), name_of(invariant)));
  }

  const ScenarioFile& file_;
  const sim::Scenario& scenario_;
  const Blame& blame_;
  Result result_;
  Replay replay_;
  bool has_failed_ = false;
  bool has_checked_an_expectation_ = false;
};

}  // namespace

Result run_scenarios(const std::vector<ScenarioFile>& files, const Variant& variant) {
  // Each is read twice, because a short text can stand for more rows than would all fit in memory.
  for (const ScenarioFile& file : files) read(file);

  const Blame blame{variant};
  Result result;
  for (const ScenarioFile& file : files) {
    if (is_interrupted()) break;
    const sim::Scenario scenario = read(file);
    try {
      merge(result, ScenarioRun{file, scenario, blame}.run());
    } catch (const Error& error) {
      throw Error{place_of(file) + ": " + error.what()};
    }
  }
  result.run = {.command = "run",
                .subject = variant.name(),
                .subject_flag = variant.flag(),
                .retsim_version = std::string{retsim_version()},
                .tzdata_version = tzdata_version(),
                .may_skip_invariants = true};
  attribute(result, variant);
  for (const auto& counted : result.cases) result.run.selected.add(counted.first);
  for (const Finding& finding : result.findings) result.run.selected.add(finding.invariant);
  state_assumptions(result);
  return result;
}

}  // namespace retsim
