#include <fmt/core.h>

#include <array>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "reports/json.hpp"
#include "reports/json/benchmarks.hpp"
#include "reports/json/names.hpp"
#include "reports/json/pictures.hpp"

namespace retsim::reports {
namespace {

constexpr std::size_t most_years = 4'000'000;

std::set<std::string> set_of(Cursor node) {
  const std::vector<std::string> texts = node.each(&Cursor::text);
  return {texts.begin(), texts.end()};
}

std::map<std::string, std::uint64_t> counts_of(Cursor node) {
  std::map<std::string, std::uint64_t> counts;
  for (const Cursor member : node.members()) counts[member.key()] = member.count();
  return counts;
}

std::map<std::string, std::string> texts_by_key(Cursor node, std::string_view key) {
  std::map<std::string, std::string> texts;
  for (const Cursor member : node.members(key)) texts[member.key()] = member.text();
  return texts;
}

Invariant invariant_of(Cursor node) {
  const std::vector<Invariant> invariants = all_invariants();
  std::vector<std::string_view> names;
  names.reserve(invariants.size());
  for (const Invariant invariant : invariants) names.push_back(name_of(invariant));
  return invariants[node.choice(names)];
}

Verdict stated_verdict(Cursor node) {
  return static_cast<Verdict>(node["verdict"].choice(json_names::verdicts));
}

// Reads what ranges_text() wrote: ranges that rise, so that no year is inserted twice.
std::set<int> years_of(Cursor node) {
  constexpr std::int64_t last_year = 10'000;
  const std::string text = node.text();
  std::set<int> years;
  if (text.empty()) return years;
  for (const std::string_view range : split(text, ',')) {
    const std::vector<std::string_view> ends = split(trim(range), '-');
    const std::int64_t first = ends.empty() ? -1 : parse_integer(ends.front()).value_or(-1);
    const std::int64_t last = ends.empty() ? -1 : parse_integer(ends.back()).value_or(-1);
    const int previous = years.empty() ? -1 : *years.rbegin();
    if (ends.size() > 2 || first <= previous || last < first || last > last_year) {
      node.fail("expected rising years, such as '1970-1974, 1980'.");
    }
    for (std::int64_t year = first; year <= last; ++year) {
      years.insert(years.end(), static_cast<int>(year));
    }
  }
  return years;
}

Witness witness_of(Cursor node) {
  const auto fact_of = [](Cursor item) {
    return Fact{item["name"].text(), item["value"].text(), item["why"].text()};
  };
  Witness witness{.headline = node["headline"].text(),
                  .story = node["story"].each(fact_of),
                  .command = node["command"].text(),
                  .scenario = node["scenario"].text(),
                  .size = node["size"].count()};
  read_picture(node, witness);
  return witness;
}

WaiverDraft draft_of(Cursor node) {
  const auto loss_of = [](Cursor loss) {
    const Duration most = end_of_year_9999 - start_of_year_1;
    return Loss{Duration{loss["early_us"].integer_in(0, most.count())}, set_of(loss["things"])};
  };
  return {texts_by_key(node, "where"), node.find("loss", loss_of), node["expires"].text()};
}

// A range of a few bytes can list thousands of years, so they need a limit of their own.
Finding finding_of(Cursor node, std::size_t& years_left) {
  Finding finding{.invariant = invariant_of(node["invariant"]),
                  .cause = node["cause"].text(),
                  .defect = node["defect"].text(),
                  .summary = node["summary"].text(),
                  .revision = node["revision"].text(),
                  .failures = node["failures"].count(),
                  .witness = witness_of(node["witness"]),
                  .waiver = node["waiver"].text()};
  finding.draft = node.find("waiver_draft", draft_of).value_or(WaiverDraft{});
  if (const auto kind = node.find("kind")) finding.kind = kind->text();
  if (const auto names = node.find("revisions")) finding.revisions = names->each(&Cursor::text);
  if (const auto merged = node.find("merged")) finding.is_merged = merged->boolean();
  for (const Cursor years : node["years_by_zone"].members()) {
    const std::size_t count = (finding.years_by_zone[years.key()] = years_of(years)).size();
    if (count > years_left) {
      years.fail(fmt::format("the findings list more than {} years.", with_commas(most_years)));
    }
    years_left -= count;
  }
  return finding;
}

RunInfo run_of(Cursor node) {
  return {.command = node["command"].text(),
          .subject = node["subject"].text(),
          .subject_flag = node["subject_flag"].text(),
          .revisions = node["revisions"].each(&Cursor::text),
          .retsim_version = node["retsim_version"].text(),
          .tzdata_version = node["tzdata_version"].text(),
          .seed = node["seed"].count(),
          .effort = node["effort"].text(),
          .may_skip_invariants = node["may_skip_invariants"].boolean(),
          .declared = texts_by_key(node, "declared")};
}

Shard shard_of(Cursor node) {
  const std::int64_t count = node["count"].integer_in(1, std::numeric_limits<std::int32_t>::max());
  return {.index = static_cast<std::uint32_t>(node["index"].integer_in(1, count)),
          .count = static_cast<std::uint32_t>(count)};
}

Coverage coverage_of(Cursor node) {
  Coverage coverage{.bounds = node["bounds"].text(),
                    .totals = counts_of(node["totals"]),
                    .highest = counts_of(node["highest"]),
                    .brief = node["brief"].text()};
  for (const Cursor name : node["invariants"].items()) coverage.invariants.add(invariant_of(name));
  return coverage;
}

Replay replay_of(Cursor node) {
  return {.file = node["file"].text(),
          .title = node["title"].text(),
          .subject_flag = node["subject_flag"].text(),
          .verdict = stated_verdict(node),
          .trace = race_of(node["trace"]),
          .outcomes = node["outcomes"].each(&Cursor::text)};
}

Result result_of(Cursor node, std::size_t& years_left) {
  Result result{.run = run_of(node["run"]), .shard = shard_of(node["shard"])};
  for (const Cursor check : node["checks"].items()) {
    const Invariant invariant = invariant_of(check["invariant"]);
    result.run.selected.add(invariant);
    if (const std::uint64_t cases = check["cases"].count()) result.cases[invariant] = cases;
  }
  for (const Cursor coverage : node["coverage"].members()) {
    result.coverage[coverage.key()] = coverage_of(coverage);
  }
  for (const Cursor test : node["self_tests"].members()) {
    result.self_tests[test.key()] = {invariant_of(test["invariant"]), test["caught"].boolean()};
  }
  for (const Cursor finding : node["findings"].items())
    add_finding(result, finding_of(finding, years_left));
  result.replays = node["replays"].each(replay_of);
  result.probes = counts_of(node["probes"]);
  result.not_checked = counts_of(node["not_checked"]);
  result.assumptions = set_of(node["assumptions"]);
  result.notes = set_of(node["notes"]);
  result.objections = set_of(node["objections"]);
  result.gaps = set_of(node["gaps"]);
  if (stated_verdict(node) != verdict_of(result)) {
    node["verdict"].fail(fmt::format("the verdict does not follow from the rest, which gives '{}'.",
                                     name_of(verdict_of(result))));
  }
  return result;
}

ScalingPlot plot_of(Cursor node) {
  const auto point_of = [](Cursor item) {
    return ScalingPlot::Point{item["size"].number(), item["cost"].number()};
  };
  const auto series_of = [&](Cursor item) {
    return ScalingPlot::Series{item["name"].text(), item["points"].each(point_of)};
  };
  return {node["title"].text(), node["size_label"].text(), node["cost_label"].text(),
          node["series"].each(series_of)};
}

Report report_of(Cursor root, const std::string& file) {
  if (root.has("benchmarks")) return {.plots = benchmark_plots(root)};
  if (!root.has("format")) root.fail("this is neither a saved result nor a benchmark run.");
  constexpr std::array formats{json_names::result_format, json_names::report_format};
  const std::string_view format = formats.at(root["format"].choice(formats));
  if (const std::uint64_t version = root["version"].count(); version != json_names::version) {
    throw Error{fmt::format(
        "{}: the format's version is {}, and this retsim reads version {}. Render it with the "
        "retsim that wrote it.",
        printable(file), version, json_names::version)};
  }
  std::size_t years_left = most_years;
  const auto labelled_run = [&](Cursor item) {
    return Run{item["label"].text(), result_of(item["result"], years_left)};
  };
  Report report;
  if (format == json_names::result_format) {
    report.runs.push_back({root["run"]["subject"].text(), result_of(root, years_left)});
  } else {
    report = {root["runs"].each(labelled_run), root["plots"].each(plot_of)};
  }
  if (report.runs.empty() && report.plots.empty()) root.fail("it holds no run and no plot.");
  return report;
}

}  // namespace

Report read_report(std::string_view text, const std::string& file) {
  const Tree tree = parse_json(
      text, {.file = file,
             .remedy = "Give a file just as --format json, --output or a benchmark's "
                       "--benchmark_out wrote it.",
             .max_depth = 32,
             .max_values = 2'000'000,
             .limit_remedy = "Check that it is a result, and save fewer scenarios in one."});
  return report_of(Cursor{tree}, file);
}

}  // namespace retsim::reports
