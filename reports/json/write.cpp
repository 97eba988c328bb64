#include <algorithm>

#include "base/tree/json.hpp"
#include "connect/runner/waivers.hpp"
#include "reports/compose/extent.hpp"
#include "reports/compose/finding.hpp"
#include "reports/compose/result.hpp"
#include "reports/json.hpp"
#include "reports/json/names.hpp"
#include "reports/json/pictures.hpp"

namespace retsim::reports {
namespace {

Value invariants_json(const InvariantSet& invariants) {
  return list_of(invariants.list(), [](Invariant invariant) { return name_of(invariant); });
}

// As text, because an array would take a line for each of tens of thousands of years.
Value years_json(const std::set<int>& years) { return ranges_text(years); }

Value draft_json(const WaiverDraft& draft) {
  Value loss;
  if (draft.loss) loss = {{"early_us", draft.loss->early.count()}, {"things", draft.loss->things}};
  return {{"where", draft.where}, {"loss", std::move(loss)}, {"expires", draft.last_day}};
}

Value finding_json(const RunInfo& run, const Finding& finding) {
  const Witness& witness = finding.witness;
  return {{"invariant", name_of(finding.invariant)},
          {"cause", finding.cause},
          {"defect", finding.defect},
          {"summary", finding.summary},
          {"revision", finding.revision},
          {"kind", finding.kind},
          {"harm", name_of(harm_of(finding))},
          {"merged", finding.is_merged ? Value{*finding.is_merged} : Value{}},
          {"revisions", finding.revisions},
          {"failures", finding.failures},
          {"waiver", finding.waiver},
          {"waiver_draft", draft_json(finding.draft)},
          {"ready_waiver", ready_waiver(finding)},
          {"reproduce", self_contained_command(run, finding)},
          {"witness",
           {{"headline", witness.headline},
            {"story", facts_json(witness.story)},
            {"command", witness.command},
            {"scenario", witness.scenario},
            {"size", witness.size},
            {"picture", picture_json(witness.picture, witness.vacuum)}}},
          {"years_by_zone", map_of(finding.years_by_zone, years_json)}};
}

Value run_json(const RunInfo& run) {
  return {{"command", run.command},
          {"subject", run.subject},
          {"subject_flag", run.subject_flag},
          {"revisions", run.revisions},
          {"retsim_version", run.retsim_version},
          {"tzdata_version", run.tzdata_version},
          {"seed", run.seed},
          {"effort", run.effort},
          {"may_skip_invariants", run.may_skip_invariants},
          {"declared", run.declared}};
}

Value check_json(const Check& check) {
  return {{"invariant", name_of(check.invariant)},
          {"verdict", name_of(check.verdict)},
          {"cases", check.cases},
          {"methods", check.methods}};
}

Value coverage_json(const Coverage& coverage) {
  return {{"bounds", coverage.bounds},
          {"brief", coverage.brief},
          {"invariants", invariants_json(coverage.invariants)},
          {"totals", coverage.totals},
          {"highest", coverage.highest}};
}

Value self_test_json(const SelfTest& test) {
  return {{"invariant", name_of(test.invariant)}, {"caught", test.caught}};
}

Value replay_json(const Replay& replay) {
  return {{"file", replay.file},
          {"title", replay.title},
          {"subject_flag", replay.subject_flag},
          {"verdict", name_of(replay.verdict)},
          {"outcomes", replay.outcomes},
          {"trace", picture_json(replay.trace)}};
}

Value whole_result_json(const Result& result) {
  std::vector<std::string> obstacles = objections_of(result);
  std::ranges::copy(gaps_of(result), std::back_inserter(obstacles));
  const auto finding_of_run = [&](const Finding& each) { return finding_json(result.run, each); };
  return {{"format", json_names::result_format},
          {"version", json_names::version},
          {"verdict", name_of(verdict_of(result))},
          {"summary", summary_of(result)},
          {"obstacles", obstacles},
          {"run", run_json(result.run)},
          {"shard", {{"index", result.shard.index}, {"count", result.shard.count}}},
          {"checks", list_of(checks_of(result), check_json)},
          {"coverage", map_of(result.coverage, coverage_json)},
          {"findings", list_of(result.findings, finding_of_run)},
          {"replays", list_of(result.replays, replay_json)},
          {"probes", result.probes},
          {"self_tests", map_of(result.self_tests, self_test_json)},
          {"not_checked", result.not_checked},
          {"assumptions", result.assumptions},
          {"notes", result.notes},
          {"objections", result.objections},
          {"gaps", result.gaps}};
}

Value plot_json(const ScalingPlot& plot) {
  const auto point_json = [](const ScalingPlot::Point& point) {
    return Value{{"size", point.size}, {"cost", point.cost}};
  };
  const auto series_json = [&](const ScalingPlot::Series& series) {
    return Value{{"name", series.name}, {"points", list_of(series.points, point_json)}};
  };
  return {{"title", plot.title},
          {"size_label", plot.size_label},
          {"cost_label", plot.cost_label},
          {"series", list_of(plot.series, series_json)}};
}

}  // namespace

Value facts_json(const Derivation& facts) {
  return list_of(facts, [](const Fact& fact) {
    return Value{{"name", fact.name}, {"value", fact.value}, {"why", fact.why}};
  });
}

std::string result_json(const Result& result) { return indented_json(whole_result_json(result)); }

std::string report_json(const Report& report) {
  if (report.runs.size() == 1 && report.plots.empty()) return result_json(report.runs[0].result);
  const std::optional<Verdict> verdict = verdict_of(report);
  const auto labelled_json = [](const Run& run) {
    return Value{{"label", run.label}, {"result", whole_result_json(run.result)}};
  };
  return indented_json({{"format", json_names::report_format},
                        {"version", json_names::version},
                        {"verdict", verdict ? name_of(*verdict) : Value{}},
                        {"runs", list_of(report.runs, labelled_json)},
                        {"plots", list_of(report.plots, plot_json)}});
}

}  // namespace retsim::reports
