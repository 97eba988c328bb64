#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/version.hpp"
#include "connect/client/verdicts.hpp"
#include "connect/client/verify.hpp"
#include "model/subject.hpp"

namespace retsim::client {
namespace {

std::string place_of(const ScenarioFile& file) {
  return file.name == "-" ? "standard input" : printable(file.name);
}

void add_replay(const ScenarioFile& file, const Race& race, const Outcome& outcome,
                Result& result) {
  Replay replay{.file = file.name == "-" ? place_of(file) : file.name,
                .title = race.scenario.title,
                .subject_flag = result.run.subject_flag,
                .verdict = Verdict::pass,
                .trace = outcome.trace};
  const auto add_gap = [&](const std::string& gap) {
    result.gaps.insert(place_of(file) + ": " + gap);
    replay.outcomes.push_back(gap);
    replay.verdict = Verdict::unknown;
  };
  count_race(outcome, "replay", result);
  if (!outcome.breakdown.empty()) add_gap(gap_for(outcome.breakdown));
  if (outcome.is_cancelled) add_gap("The client was stopped before it had finished.");
  for (const Point& point : outcome.unreached) {
    if (outcome.is_cancelled) break;
    add_gap(fmt::format("The client never made the request {}, so nothing was injected there.",
                        in_quotes(point_text(point))));
  }
  std::vector<Finding> findings;
  for (const FailedRace& failed : failures_in(race, outcome, InvariantSet::all(), {})) {
    std::ranges::move(failed.findings(), std::back_inserter(findings));
  }
  for (Finding& finding : findings) {
    replay.outcomes.push_back(
        fmt::format("{} breaks. {}", name_of(finding.invariant), finding.witness.headline));
    replay.verdict = Verdict::fail;
    finding.witness.scenario = file.text;
    if (file.name != "-") {
      finding.witness.command =
          fmt::format("retsim run {} {}", replay.subject_flag, shell_word(file.name));
    }
    result.run.selected.add(finding.invariant);
    add_finding(result, std::move(finding));
  }
  result.run.selected = result.run.selected.with(outcome.checked);
  result.replays.push_back(std::move(replay));
}

}  // namespace

Result replay(const ClientOptions& client, std::optional<JobKind> job,
              const std::vector<ScenarioFile>& files, const OnBreakdown& on_breakdown) {
  std::vector<Race> races;
  for (const ScenarioFile& file : files) {
    races.push_back(read_race(file.text, place_of(file)));
    if (job.value_or(races.back().job) == races.back().job) continue;
    throw Error{fmt::format("{}: it is for the job {}. Name that with --job, or another file.",
                            place_of(file), name_of(races.back().job))};
  }
  Crew crew{client};
  try {
    crew.greet();
  } catch (const WaitCancelled&) {
    races.clear();  // Only a signal cancels a replay, and the caller reports that.
  }
  std::vector<Outcome> outcomes(races.size());
  crew.for_each(races.size(), [&](std::size_t index, Launcher& launcher) {
    outcomes[index] = play(races[index], crew.settings(), launcher, Runs::as_needed);
  });

  Result result{.run = {.command = "run",
                        .retsim_version = std::string{retsim_version()},
                        .tzdata_version = tzdata_version(),
                        .may_skip_invariants = true}};
  crew.describe(result, job);
  for (std::size_t index = 0; index < races.size(); ++index) {
    if (!outcomes[index].breakdown.empty()) on_breakdown(outcomes[index].breakdown);
    add_replay(files[index], races[index], outcomes[index], result);
  }
  result.coverage["replay"].bounds = "The rivals and faults that each scenario states.";
  return result;
}

}  // namespace retsim::client
