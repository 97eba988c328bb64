#include "connect/client/play.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "connect/client/stage.hpp"
#include "model/time/time_text.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim::client {
namespace {

constexpr std::size_t output_lines_shown = 12;

Variables variables_for(const Race& race, Duration lead) {
  const sim::TableSpec& table = race.table();
  const sim::Event& task = race.task();
  Variables variables{{"RETSIM_TABLE", table.database + '.' + table.name},
                      {"RETSIM_JOB", std::string{name_of(race.job)}}};
  if (task.older_than) {
    const auto cutoff = floor<std::chrono::milliseconds>(*task.older_than + lead);
    variables["RETSIM_OLDER_THAN"] = to_text(Instant{cutoff});
    variables["RETSIM_OLDER_THAN_MS"] = std::to_string(cutoff.time_since_epoch().count());
  }
  if (task.retain_last) variables["RETSIM_RETAIN_LAST"] = std::to_string(*task.retain_last);
  if (race.job != JobKind::retention) return variables;
  const sim::Keep keep = table.settings.keep.value_or(sim::Keep{});
  variables["RETSIM_NOW"] = to_text(task.at);
  variables["RETSIM_COUNT"] = std::to_string(keep.count);
  variables["RETSIM_GRANULARITY"] = upper_case(retsim::name_of(keep.granularity));
  variables["RETSIM_ZONE"] = table.settings.zone ? table.settings.zone->id() : "UTC";
  variables["RETSIM_COLUMN"] = retsim::name_of(table.column);
  variables["RETSIM_PATTERN"] = table.column == ColumnKind::label ? table.pattern.text() : "";
  return variables;
}

std::string last_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  std::string tail;
  for (std::size_t at = lines.size() - std::min(lines.size(), output_lines_shown);
       at < lines.size(); ++at) {
    tail += "\n    " + printable(lines[at]);
  }
  return trim(text).empty() ? "\n  It printed nothing." : "\n  It last printed:" + tail;
}

class Play {
 public:
  Play(const Race& race, const Settings& settings, Launcher& launcher)
      : race_(race), launcher_(launcher), stage_(race, settings, outcome_) {}

  Outcome play(Runs runs) && {
    const sim::World start = stage_.world();
    const Ending first = run(race_.injections);
    const int appends = stage_.run().appends;
    outcome_.visits = stage_.run().visits;
    for (const Injection& left : stage_.run().waiting) outcome_.unreached.push_back(left.at);
    if (runs == Runs::as_needed && needs_second_run(start, first)) {
      stage_.tell("world", race_.injections.empty() ? "runs the job again"
                                                    : "stops all faults, and runs the job again");
      const Ending second = run({});
      if (outcome_.breakdown.empty() && !outcome_.is_cancelled) judge_recovery(second, appends);
    }
    if (!outcome_.is_cancelled) outcome_.checked = stage_.referee().checked();
    outcome_.trace = stage_.trace();
    return std::move(outcome_);
  }

 private:
  Ending run(std::vector<Injection> injections) {
    const bool is_undisturbed = injections.empty();
    const sim::World before = stage_.world();
    stage_.begin_run(std::move(injections));
    Ending ending =
        launcher_.run({variables_for(race_, stage_.lead()),
                       [&](const HttpRequest& request) { return stage_.serve(request); },
                       [&] { return stage_.run().is_killed; },
                       [&] { return stage_.run().lasting_failures > 0; }});
    if (ending.kind == Ending::Kind::cancelled) {
      outcome_.is_cancelled = true;
      stage_.tell("client", ending.how);
      return ending;
    }
    // It may be waiting for the store to come back, which is its right.
    if (ending.kind == Ending::Kind::hung && !stage_.run().lasting.empty()) {
      ending = {Ending::Kind::killed, "is killed while it waits"};
      outcome_.was_killed_while_retrying = true;
    }
    note_breakdown(ending);
    if (outcome_.breakdown.empty()) judge_run(before, ending, is_undisturbed);
    stage_.tell("client", ending.how, ending.kind == Ending::Kind::killed);
    return ending;
  }

  void note_breakdown(const Ending& ending) {
    const Stage::Run& run = stage_.run();
    std::string what = launcher_.redact(run.unserved);
    if (what.empty() && run.requests == 0) what = "made no request, and " + ending.how;
    if (what.empty() && ending.kind == Ending::Kind::hung) what = ending.how;
    if (what.empty() && ending.kind == Ending::Kind::failed && race_.injections.empty() &&
        !stage_.referee().is_forbidden(stage_.world())) {
      what = ending.how + " in a run with no rival and no fault";
      outcome_.failed_unprovoked = true;
    }
    if (what.empty()) return;
    outcome_.breakdown = fmt::format("the client {}.", what);
    if (run.requests > 0) {
      outcome_.breakdown +=
          "\n  Its last request: " + printable(launcher_.redact(run.last_request).substr(0, 300));
    }
    outcome_.breakdown += last_lines(ending.output_tail);
  }

  void judge_run(const sim::World& before, const Ending& ending, bool is_undisturbed) {
    const bool succeeded = ending.kind == Ending::Kind::succeeded;
    if (race_.job == JobKind::append) {
      observe(ClientAppended{succeeded, stage_.run().appends});
    } else if (is_undisturbed) {
      stage_.referee().after_whole_run(before, stage_.world(), stage_.job(),
                                       succeeded ? "" : "it " + ending.how + '.');
    }
  }

  void judge_recovery(const Ending& second, int first_appends) {
    if (race_.injections.empty()) return;
    const bool succeeded = second.kind == Ending::Kind::succeeded;
    if (!stage_.referee().is_forbidden(stage_.world()))
      observe(ClientRecovered{succeeded, second.how});
    if (race_.job == JobKind::append && succeeded) {
      observe(ClientAppended{false, first_appends, stage_.run().appends});
    }
    stage_.tell("client", second.how);  // The same line again, to which a violation is pinned.
  }

  // A second run would show nothing new on a table that the first left as it was, or finished.
  bool needs_second_run(const sim::World& start, const Ending& first) {
    if (!outcome_.breakdown.empty() || outcome_.is_cancelled) return false;
    for (const Breach& breach : outcome_.breaches) {
      const Invariant broken = breach.violation.invariant;
      if (broken == Invariant::snapshots_readable || broken == Invariant::commits_kept)
        return false;
    }
    if (race_.injections.empty()) return true;
    if (stage_.world().fingerprint() == start.fingerprint()) return false;
    return first.kind != Ending::Kind::succeeded || stage_.run().appends > 1 ||
           stage_.referee().is_work_left(stage_.world(), stage_.job());
  }

  template <typename Observation>
  void observe(const Observation& observation) {
    Judge judge;
    judge.observe(observation);
    stage_.referee().adopt_only(InvariantSet::all(), judge);
  }

  const Race& race_;
  Launcher& launcher_;
  Outcome outcome_;
  Stage stage_;
};

}  // namespace

Outcome play(const Race& race, const Settings& settings, Launcher& launcher, Runs runs) {
  return Play{race, settings, launcher}.play(runs);
}

}  // namespace retsim::client
