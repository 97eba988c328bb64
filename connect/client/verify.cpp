#include "connect/client/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/text.hpp"
#include "connect/client/plan/injections.hpp"
#include "connect/client/plan/shrink.hpp"
#include "connect/client/plan/tables.hpp"
#include "connect/client/verdicts.hpp"
#include "model/subject.hpp"

namespace retsim::client {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Budget {
  std::size_t singles;     // Races with one injection.
  std::size_t extended;    // The first so many of those get a second injection too,
  std::size_t follow_ups;  // in so many ways.
  Duration time;
};
constexpr std::array<Budget, 3> budgets{
    {{150, 0, 0, 15min}, {600, 40, 10, 90min}, {20'000, 400, 25, 24h}}};

constexpr const char* undisturbed_method = "undisturbed runs";
constexpr const char* single_method = "one rival or fault";
constexpr const char* pair_method = "two rivals or faults";
constexpr const char* struck_probe = "a rival or a fault meets a request of the client";

// Every one that the job can break. Any job could remove a file, or expire a snapshot.
InvariantSet invariants_of(JobKind job) {
  using enum Invariant;
  const InvariantSet of_all{snapshots_readable, history_kept, commits_kept, eventually_maintained};
  if (job == JobKind::append) return of_all;
  if (job != JobKind::retention) return of_all.with({gated, garbage_collected});
  return of_all.with({never_delete_early, whole_partitions, bounded_over_retention});
}

// The text breaks ties, so that the order of the threads never shows.
auto size_of(const Race& race) {
  const std::string text = write_race(race);
  return std::pair{text.size(), text};
}

struct Planned {
  Race race;
  std::size_t table = 0;
  int rank = 0;
  bool is_core = false;  // Without it there is no verdict.
  bool is_ours = true;   // Otherwise another shard counts it.
  std::optional<Outcome> outcome;
};

class Campaign {
 public:
  Campaign(Crew& crew, JobKind job, const GateOptions& options, Deadline deadline,
           const OnBreakdown& on_breakdown, Result& result)
      : crew_(crew),
        options_(options),
        budget_(budgets.at(static_cast<std::size_t>(options.effort))),
        deadline_(deadline),
        shrinking_start_(deadline - (deadline - Clock::now()) / 4),
        on_breakdown_(on_breakdown),
        result_(result),
        tables_(tables_for(job, crew.settings(), options.effort, options.seed)),
        known_(tables_.size()) {}

  void explore() {
    expected_ = tables_.size() + budget_.singles + budget_.extended * budget_.follow_ups;
    std::vector<Planned> undisturbed = plan_undisturbed();
    // Alone, because a client that cannot work at all should be started only once.
    play_all(std::span{undisturbed}.first(std::min<std::size_t>(undisturbed.size(), 1)),
             undisturbed_method);
    play_all(std::span{undisturbed}.subspan(1), undisturbed_method);
    std::vector<Planned> singles = plan_singles(undisturbed);
    expected_ = done_ + singles.size() + budget_.extended * budget_.follow_ups;
    play_all(singles, single_method);
    std::vector<Planned> pairs = plan_pairs(singles);
    expected_ = done_ + pairs.size() + smallest_.size();
    play_all(pairs, pair_method);
    shrink_findings();
  }

  void report() {
    for (const auto& [cause, failed] : smallest_) {
      for (Finding& shrunk : failed.findings()) {
        shrunk.failures = 0;  // It has been counted. Only its witness is news.
        add_finding(result_, std::move(shrunk));
      }
    }
    const auto describe = [&](const char* method, std::string bounds) {
      if (result_.coverage.contains(method)) result_.coverage[method].bounds = std::move(bounds);
    };
    describe(undisturbed_method, count_of(tables_.size(), "generated table") + '.');
    describe(
        single_method,
        fmt::format("Up to {} placings of a rival before a request, or of a fault on it, the "
                    "likeliest to matter first, on {}.",
                    with_commas(budget_.singles),
                    count_of(std::ranges::count(tables_, true, &ServedTable::is_raced), "table")));
    describe(pair_method, fmt::format("The first {} of those, each with up to {} later ones.",
                                      budget_.extended, budget_.follow_ups));
  }

 private:
  [[nodiscard]] bool is_ours(std::size_t index) const {
    return index % options_.shard.count == options_.shard.index - 1;
  }

  // Every shard needs the requests of the tables that are raced. The first table is one.
  [[nodiscard]] std::vector<Planned> plan_undisturbed() const {
    std::vector<Planned> plan;
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      if (!is_ours(index) && !tables_[index].is_raced) continue;
      plan.push_back({tables_[index].race, index, 0, true, is_ours(index)});
    }
    return plan;
  }

  std::vector<Planned> plan_singles(const std::vector<Planned>& undisturbed) {
    std::vector<std::pair<RankedInjection, std::size_t>> all;
    for (const Planned& calm : undisturbed) {
      if (!calm.outcome || calm.outcome->is_cancelled || !calm.outcome->breakdown.empty() ||
          !tables_[calm.table].is_raced)
        continue;
      known_[calm.table] = calm.outcome->breaches;
      for (RankedInjection& ranked : injections_at(calm.outcome->visits, calm.race)) {
        const bool is_repeat = calm.table > 0 && ranked.injection.at.kind != Call::Kind::commit;
        ranked.rank += is_repeat ? 1 : 0;
        all.emplace_back(std::move(ranked), calm.table);
      }
    }
    std::ranges::stable_sort(all, {}, [](const auto& one) { return one.first.rank; });
    result_.probes.try_emplace(struck_probe, 0);
    std::vector<Planned> plan;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const auto& [ranked, table] = all[index];
      if (!is_ours(index)) continue;
      if (index >= budget_.singles) {
        ++result_.not_checked["Less likely rivals and faults, which a higher --effort tries"];
        continue;
      }
      const bool is_core = ranked.rank <= 1 && index < budgets.front().singles;
      plan.push_back({tables_[table].race, table, ranked.rank, is_core});
      plan.back().race.injections = {ranked.injection};
    }
    return plan;
  }

  [[nodiscard]] std::vector<Planned> plan_pairs(const std::vector<Planned>& singles) const {
    std::vector<Planned> plan;
    for (std::size_t ours = 0; ours < singles.size(); ++ours) {
      if (ours * options_.shard.count + options_.shard.index > budget_.extended) break;
      const Planned& single = singles[ours];
      if (!single.outcome || single.outcome->is_cancelled || !failures_of(single).empty()) continue;
      std::vector<RankedInjection> next =
          injections_at(visits_after(single.race, single.outcome->visits), single.race);
      // After a fault, what the client does next is to find out where it stands.
      std::stable_partition(next.begin(), next.end(), [](const RankedInjection& one) {
        return one.rank <= 1 && one.injection.at.kind == Call::Kind::load;
      });
      next.resize(std::min(next.size(), budget_.follow_ups));
      for (RankedInjection& second : next) {
        plan.push_back({single.race, single.table});
        plan.back().race.injections.push_back(std::move(second.injection));
      }
    }
    return plan;
  }

  [[nodiscard]] std::vector<FailedRace> failures_of(const Planned& planned) const {
    if (!planned.outcome) return {};
    return failures_in(planned.race, *planned.outcome, options_.selected, known_[planned.table]);
  }

  void play_all(std::span<Planned> plan, const char* method) {
    crew_.for_each(plan.size(), [&](std::size_t index, Launcher& launcher) {
      Planned& planned = plan[index];
      if (!may_start(planned)) return;
      const bool repeats = !planned.race.injections.empty() || tables_[planned.table].is_raced;
      planned.outcome =
          play(planned.race, crew_.settings(), launcher, repeats ? Runs::as_needed : Runs::one);
      std::vector<FailedRace> failures = failures_of(planned);
      if (planned.race.injections.size() > 1 && !failures.empty()) {
        // The second injection may do it alone, and is then the whole cause.
        Race second = planned.race;
        second.injections.erase(second.injections.begin());
        if (auto alone = fail_alike(second, failures[0].breach, launcher)) failures = {*alone};
      }
      const std::scoped_lock lock{mutex_};
      record(planned, method, std::move(failures));
      planned.outcome->trace = {};
    });
  }

  bool may_start(const Planned& planned) {
    const std::scoped_lock lock{mutex_};
    if (has_broken_down_) return false;
    // After a failure, the last of the time is kept for shrinking it.
    const bool has_failed = !smallest_.empty();
    const bool is_late = should_stop(has_failed ? shrinking_start_ : deadline_);
    if (!is_late && !(has_failed && options_.fail_fast)) return true;
    report_unfinished_race(planned, is_late);
    return false;
  }

  void report_unfinished_race(const Planned& planned, bool is_late) {
    if (planned.is_core && !is_interrupted()) {
      result_.gaps.insert(is_late
                              ? "Time ran out before the likeliest races were tried. Raise --time."
                              : "--fail-fast left some of the likeliest races untried.");
    }
    if (planned.is_ours) ++result_.not_checked["Races that were planned, but not finished"];
  }

  void record(const Planned& planned, const char* method, std::vector<FailedRace> failures) {
    const Outcome& outcome = planned.outcome.value();  // NOLINT(bugprone-unchecked-optional-access)
    advance();
    if (!outcome.breakdown.empty() && !has_broken_down_) {
      const std::string why =
          fmt::format("{}\n  The table: {}.", outcome.breakdown, planned.race.scenario.title);
      if (client_error_count_ == 0) on_breakdown_(why);
      if (++client_error_count_ <= 3) result_.gaps.insert(gap_for(why));
      has_broken_down_ = !outcome.failed_unprovoked || planned.table == 0;
    }
    if (outcome.is_cancelled) report_unfinished_race(planned, true);
    if (!planned.is_ours) return;
    if (!outcome.is_cancelled) count_finished_race(planned.race, outcome, method);
    for (FailedRace& failed : failures) {
      for (Finding& finding : failed.findings()) add_finding(result_, std::move(finding));
      FailedRace& kept = smallest_.try_emplace(failed.cause(), failed).first->second;
      if (size_of(failed.race) < size_of(kept.race)) kept = std::move(failed);
    }
  }

  void count_finished_race(const Race& race, const Outcome& outcome, const char* method) {
    count_race(outcome, method, result_);
    if (!outcome.unreached.empty()) {
      ++result_.not_checked["Injections at a request that the client did not make again"];
    } else if (!race.injections.empty()) {
      ++result_.probes[struck_probe];
    }
  }

  std::optional<FailedRace> fail_alike(const Race& race, const Breach& like,
                                       Launcher& launcher) const {
    const bool needs_both = like.is_in_second_run;
    Outcome outcome =
        play(race, crew_.settings(), launcher, needs_both ? Runs::as_needed : Runs::one);
    const Breach* breach = find_like(like, outcome.breaches);
    if (breach == nullptr || outcome.is_cancelled || !outcome.unreached.empty()) return {};
    return FailedRace{race, std::move(outcome.trace), *breach};
  }

  void shrink_findings() {
    std::vector<FailedRace*> failures;
    failures.reserve(smallest_.size());
    for (auto& [cause, failed] : smallest_) failures.push_back(&failed);
    crew_.for_each(
        has_broken_down_ ? 0 : failures.size(), [&](std::size_t index, Launcher& launcher) {
          FailedRace& failed = *failures[index];
          const auto still_fails = [&](const Race& race) {
            if (should_stop(deadline_)) return false;
            std::optional<FailedRace> smaller = fail_alike(race, failed.breach, launcher);
            if (smaller) failed = std::move(*smaller);
            return smaller.has_value();
          };
          const bool is_slow_to_run = failed.race.table().files.size() > 100;
          shrink(failed.race, still_fails, is_slow_to_run ? 6 : 60);
          const std::scoped_lock lock{mutex_};
          advance();
        });
  }

  void advance() {
    ++done_;
    if (options_.on_progress) options_.on_progress(done_, std::max(expected_, done_ + 1));
  }

  Crew& crew_;
  const GateOptions& options_;
  Budget budget_;
  Deadline deadline_;
  Deadline shrinking_start_;
  const OnBreakdown& on_breakdown_;
  int client_error_count_ = 0;
  Result& result_;
  std::vector<ServedTable> tables_;
  std::vector<std::vector<Breach>> known_;  // By table: what needs no injection.

  std::mutex mutex_;                            // For all that follows, and the result.
  std::map<std::string, FailedRace> smallest_;  // By cause.
  bool has_broken_down_ = false;
  std::size_t done_ = 0;
  std::size_t expected_ = 0;
};

}  // namespace

Result verify(ClientOptions client, JobKind job, const GateOptions& options,
              const OnBreakdown& on_breakdown) {
  Result result{.run = run_info(Variant{}, options), .shard = options.shard};
  result.run.may_skip_invariants = options.selected == InvariantSet::all();
  if (result.run.may_skip_invariants) result.run.selected = invariants_of(job);
  client.launch.deadline =
      Clock::now() +
      options.time_limit.value_or(budgets.at(static_cast<std::size_t>(options.effort)).time);
  Crew crew{client};
  std::optional<Campaign> campaign;
  try {
    crew.greet();
    campaign.emplace(crew, job, options, client.launch.deadline, on_breakdown, result).explore();
  } catch (const SubjectFailure& failure) {
    on_breakdown(failure.what());
    result.gaps.insert(gap_for(failure.what()));
  } catch (const WaitCancelled& cancelled) {
    if (!is_interrupted()) result.gaps.insert(cancelled.what());
  }
  if (campaign) campaign->report();
  crew.describe(result, job);
  for (const Finding& finding : result.findings) result.run.selected.add(finding.invariant);
  keep_selected(result);
  return result;
}

}  // namespace retsim::client
