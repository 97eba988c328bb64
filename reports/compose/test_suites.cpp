#include <fmt/core.h>

#include "base/text.hpp"
#include "reports/compose/compose.hpp"
#include "reports/compose/finding.hpp"
#include "reports/compose/result.hpp"

namespace retsim::reports {
namespace {

TestCase::Outcome outcome_of(Verdict verdict) {
  if (verdict == Verdict::pass) return TestCase::Outcome::pass;
  return verdict == Verdict::fail ? TestCase::Outcome::failure : TestCase::Outcome::skipped;
}

// Each invariant is a test of its own, so a cause that breaks several is shown under each.
TestCase invariant_test(const Result& result, const Check& check) {
  List bounds;
  for (const std::string& method : check.methods) {
    bounds.items.emplace_back(method + ": " + result.coverage.at(method).bounds);
  }
  TestCase test{.name = std::string{name_of(check.invariant)},
                .outcome = outcome_of(check.verdict),
                .output = blocks_of(Paragraph{statement_of(check.invariant)},
                                    Paragraph{count_of(check.cases, "case")}, std::move(bounds))};
  std::vector<std::string> causes;
  std::size_t number = 0;
  for (const Finding& finding : result.findings) {
    if (finding.invariant != check.invariant) continue;
    const bool waived = !finding.waiver.empty();
    if (!waived) causes.push_back(cause_of(finding));
    append(waived ? test.output : test.detail, defect_card(result.run, {finding}, ++number));
  }
  test.message = causes.empty() ? check.status : join(causes, "; ");
  return test;
}

TestCase replay_test(const Replay& replay) {
  return {.name = replay.file,
          .outcome = outcome_of(replay.verdict),
          .message = replay.title,
          .detail = blocks_of(List{{replay.outcomes.begin(), replay.outcomes.end()}}),
          .output = blocks_of(folded_steps(replay.trace))};
}

// Holds what belongs to no one invariant, so that CI never shows such a run as green.
TestCase whole_run_test(const Result& result) {
  TestCase test{.name = "run-is-sound-and-complete", .message = summary_of(result)};
  if (!objections_of(result).empty()) {
    test.outcome = TestCase::Outcome::failure;
  } else if (verdict_of(result) == Verdict::unknown) {
    test.outcome = TestCase::Outcome::error;
  }
  (test.outcome == TestCase::Outcome::pass ? test.output : test.detail) = obstacle_sections(result);
  return test;
}

TestSuite suite_of(const std::string& label, const Result& result) {
  const RunInfo& run = result.run;
  TestSuite suite{
      .name = "retsim." + label,
      .properties = {{"verdict", std::string{name_of(verdict_of(result))}},
                     {"subject", run.subject_flag},
                     {"retsim_version", run.retsim_version},
                     {"tzdata_version", run.tzdata_version},
                     {"seed", std::to_string(run.seed)},
                     {"effort", run.effort},
                     {"shard", fmt::format("{}/{}", result.shard.index, result.shard.count)}},
      .output = scope_sections(result, Detail::full)};
  for (const Check& check : checks_of(result)) suite.cases.push_back(invariant_test(result, check));
  for (const Replay& replay : result.replays) suite.cases.push_back(replay_test(replay));
  suite.cases.push_back(whole_run_test(result));
  return suite;
}

}  // namespace

std::vector<TestSuite> compose_test_suites(const Report& report) {
  std::vector<TestSuite> suites;
  suites.reserve(report.runs.size());
  for (const Run& run : report.runs) suites.push_back(suite_of(run.label, run.result));
  return suites;
}

}  // namespace retsim::reports
