#include <fmt/core.h>

#include <array>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "properties/gate/case_counts.hpp"
#include "properties/gate/counterexample.hpp"
#include "properties/gate/task.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/invariants/judge/retention_run.hpp"

namespace retsim {
namespace {

// A swept run is simple already, so few smaller cases are worth trying.
constexpr std::size_t sweep_shrink_tries = 60;
constexpr std::size_t runs_between_stop_checks = 4096;

// The policies to sweep, each on all three kinds of column; `sliding` ones on labels a unit finer.
struct Policies {
  std::vector<const char*> plain;
  std::vector<const char*> sliding;

  [[nodiscard]] std::vector<RetentionRequest> in_zone(const Zone& zone) const {
    std::vector<RetentionRequest> runs;
    const auto add = [&](const char* keep, ColumnKind kind, std::size_t finer) {
      RetentionRequest run;
      run.column.kind = kind;
      run.policy = parse_keep(keep);
      run.policy.zone = zone;
      run.session_zone = Zone::named("UTC");
      if (kind == ColumnKind::label) {
        const std::size_t unit =
            std::string_view{"ymdh"}.find(std::string_view{keep}.back()) + finer;
        run.column.pattern = Pattern{std::string_view{"yyyy-MM-dd-HH"}.substr(0, 4 + 3 * unit)};
      }
      runs.push_back(std::move(run));
    };
    for (const char* keep : plain) {
      for (const auto kind : {ColumnKind::instant, ColumnKind::wall_clock, ColumnKind::label}) {
        add(keep, kind, 0);
      }
    }
    for (const char* keep : sliding) add(keep, ColumnKind::label, 1);
    return runs;
  }

  [[nodiscard]] std::string text() const {
    return fmt::format(
        "keeping {} on instant, wall-clock and label columns, and {} on finer labels",
        join({plain.begin(), plain.end()}, ", "), join({sliding.begin(), sliding.end()}, ", "));
  }
};

// Judges millions of runs by their cutoffs alone. One policy in one zone fails in one way for one
// cause, so only its simplest failure of each kind becomes a case, to be blamed.
class Sweep {
 public:
  explicit Sweep(const Blame& blame) : variant_(blame.variant()), findings_(blame, "retention") {
    judge_.describes = false;
  }

  [[nodiscard]] bool should_stop_task() const { return findings_.should_stop_task(); }

  // Each list of instants rises, so that each run can be compared with the one before.
  void check(const RetentionRequest& policy, const std::vector<std::vector<Instant>>& lists) {
    if (should_stop_task()) return;
    for (const std::vector<Instant>& instants : lists) check_in_order(policy, instants);
    for (auto& [kind, failures] : std::exchange(failures_, {})) {
      findings_.record(case_of(failures), std::move(failures.seen));
    }
  }

  Result finish(const std::string& method, const std::string& bounds, std::uint64_t changes) {
    Result result;
    cases_.add_to(result);
    result.coverage[method] = {cutoff_invariants(), bounds, {{"cases", runs_}}};
    result.coverage[method].brief = fmt::format("{} zones, 1970-2100", zone_names().size());
    if (changes > 0) result.coverage[method].totals["offset changes"] = changes;
    if (refused_ > 0) result.not_checked["swept policies that the variant refuses"] = refused_;
    findings_.shrink();
    findings_.report(result);
    return result;
  }

 private:
  struct Failures {
    Violation violation;
    RetentionRequest simplest;
    Occurrences seen;
  };

  struct SweptRun {
    RetentionRequest request;
    RetentionReply reply;
    std::optional<RetentionRun> run;  // It refers to the other two.
  };

  void check_in_order(const RetentionRequest& policy, const std::vector<Instant>& instants) {
    std::array<SweptRun, 2> last_two{{{policy}, {policy}}};
    for (std::size_t index = 0; index < instants.size(); ++index) {
      if (index % runs_between_stop_checks == runs_between_stop_checks - 1 && should_stop_task())
        return;
      SweptRun& current = last_two.at(index % 2);
      const std::optional<RetentionRun>& previous = last_two.at(1 - index % 2).run;
      current.request.now = instants[index];
      try {
        current.reply = decide(variant_.rules().retention, current.request);
      } catch (const Error&) {
        ++refused_;
        return;
      }
      const RetentionRun& run = current.run.emplace(current.request, current.reply);
      judge_.observe(run);
      if (previous) judge_.observe(SuccessiveRuns{*previous, run});
      tally(current.request);
    }
  }

  void tally(const RetentionRequest& run) {
    ++runs_;
    cases_.add(std::exchange(judge_.judgement.checked, {}));
    if (judge_.judgement.violations.empty()) return;
    const std::uint64_t size = complexity(run);
    for (const Violation& violation : judge_.judgement.violations) {
      Failures& failures = failures_[violation.kind];
      if (failures.seen.failures == 0 || size < failures.seen.size) {
        failures.violation = violation;
        failures.simplest = run;
        failures.seen.size = size;
      }
      failures.seen.add(Place{run.policy.zone_or_utc(), run.now});
    }
    judge_.judgement.violations.clear();
  }

  // The case that a person will run. It misses a cutoff that moved back between two steps.
  [[nodiscard]] FailingCase case_of(const Failures& failures) const {
    const CasePtr one = retention_case(failures.simplest, {failures.violation.invariant});
    const auto tried =
        std::make_shared<TriedCase>(TriedCase{{one}, &variant_, try_case(*one, variant_)});
    const Violation* again = find_like(failures.violation, tried->trial.judgement);
    Violation violation = again != nullptr ? *again : failures.violation;
    if (again == nullptr)
      violation.what = "Since the step before this run, " + violation.kind + '.';
    return {tried, violation, sweep_shrink_tries};
  }

  const Variant& variant_;
  Findings<FailingCase> findings_;
  Judge judge_;
  CaseCounts cases_;
  std::uint64_t runs_ = 0;
  std::uint64_t refused_ = 0;
  std::map<std::string, Failures> failures_;  // Of the policy in hand, by kind.
};

// Deals the changes out in turn, so that the first task already has the most distinct ones.
void add_change_tasks(std::vector<Task>& tasks, const std::string& method, const std::string& which,
                      const std::vector<ZoneChange>& changes, const Policies& policies,
                      std::size_t task_count) {
  const std::string bounds = fmt::format(
      "Both sides of every step of the cutoff around {}, where the run and where the cutoff "
      "crosses it; {}.",
      which, policies.text());
  for (std::size_t task = 0; task < task_count; ++task) {
    std::map<std::string, std::vector<ZoneChange>> by_zone;
    for (std::size_t i = task; i < changes.size(); i += task_count) {
      by_zone[changes[i].zone.id()].push_back(changes[i]);
    }
    const auto run = [=, by_zone = std::move(by_zone)](const Blame& blame) {
      Sweep sweep{blame};
      std::uint64_t count = 0;
      for (const auto& [id, in_zone] : by_zone) {
        if (should_stop(blame.get_deadline())) break;
        count += in_zone.size();
        for (const RetentionRequest& policy : policies.in_zone(in_zone.front().zone)) {
          std::vector<std::vector<Instant>> steps;
          for (const ZoneChange& one : in_zone) steps.push_back(steps_around(policy, one.change));
          sweep.check(policy, steps);
        }
      }
      return sweep.finish(method, bounds, count);
    };
    tasks.push_back({cutoff_invariants(), run, "retention"});
  }
}

void add_every_step_tasks(std::vector<Task>& tasks, const std::string& zones) {
  const Policies policies{{"1h", "1d", "1m", "1y"}, {"1d", "1m", "1y"}};
  const std::string bounds = fmt::format(
      "Both sides of every local hour, day, month and year from 1970 to 2100 in {}; {}.", zones,
      policies.text());
  for (const Zone& zone : distinct_zones()) {
    const auto run = [=](const Blame& blame) {
      Sweep sweep{blame};
      for (const RetentionRequest& policy : policies.in_zone(zone)) {
        if (sweep.should_stop_task()) break;
        sweep.check(policy, {steps_between(policy, sweep_begin, sweep_end)});
      }
      return sweep.finish("full sweep", bounds, 0);
    };
    tasks.push_back({cutoff_invariants(), run, "retention"});
  }
}

}  // namespace

std::vector<Task> sweep_tasks(Effort effort) {
  const std::string zones = fmt::format("all {} zones ({} distinct histories)", zone_names().size(),
                                        distinct_zones().size());
  std::vector<ZoneChange> every_change;
  for (const Zone& zone : distinct_zones()) {
    for (const OffsetChange& change : swept_changes(zone)) every_change.push_back({zone, change});
  }

  std::vector<Task> tasks;
  add_change_tasks(
      tasks, "shape sweep", "one offset change of each shape from 1970 to 2100", distinct_changes(),
      {{"1h", "2h", "24h", "25h", "1d", "2d", "30d", "1m", "6m", "1y"}, {"1d", "7d", "1m", "1y"}},
      4);
  const bool quick = effort == Effort::quick;
  add_change_tasks(tasks, "sweep",
                   fmt::format("every offset change from 1970 to 2100 in {}", zones), every_change,
                   quick ? Policies{{"1h", "1d"}, {"1d"}}
                         : Policies{{"1h", "24h", "1d", "30d", "1m", "1y"}, {"1d", "1m"}},
                   quick ? 6 : 16);
  if (effort == Effort::full) add_every_step_tasks(tasks, zones);
  return tasks;
}

}  // namespace retsim
