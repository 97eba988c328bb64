#include "properties/gate/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "properties/gate/attribution.hpp"
#include "properties/gate/task.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

std::vector<Task> all_tasks(Effort effort, std::uint64_t seed) {
  std::vector<Task> tasks = random_tasks(effort, seed);
  std::ranges::move(sweep_tasks(effort), std::back_inserter(tasks));
  std::ranges::move(world_tasks(effort, seed), std::back_inserter(tasks));
  return tasks;
}

bool catches(const std::vector<Task>& tasks, const Quirk& quirk, Invariant invariant,
             Deadline deadline) {
  const Blame blame{Variant{quirk.name}, invariant, deadline};
  return std::ranges::any_of(tasks, [&](const Task& task) {
    const bool relevant =
        task.feature.empty() || (task.feature == feature_of(quirk) && !quirk.needs_world);
    if (!relevant || !task.invariants.has(invariant) || should_stop(deadline)) return false;
    const std::vector<Finding> findings = task.run(blame).findings;
    return std::ranges::find(findings, invariant, &Finding::invariant) != findings.end();
  });
}

// Each looks for one quirk with the very tasks that judge the variant.
std::vector<Task> self_test_tasks(const std::vector<Task>& tasks) {
  std::vector<Task> tests;
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) {
      const Invariant invariant = invariant_named(quirk.invariant);
      const auto run = [&tasks, &quirk, invariant](const Blame& blame) {
        const SelfTest test{invariant, catches(tasks, quirk, invariant, blame.get_deadline())};
        if (!test.caught && should_stop(blame.get_deadline())) return Result{};
        return Result{.self_tests = {{std::string{quirk.name}, test}}};
      };
      tests.push_back({{invariant}, run});
    }
  }
  return tests;
}

std::vector<Task> share_of(const std::vector<Task>& tasks, const GateOptions& options) {
  std::vector<Task> share;
  std::size_t position = 0;
  for (const Task& task : tasks) {
    if (!task.invariants.overlaps(options.selected)) continue;
    if (position++ % options.shard.count == options.shard.index - 1) share.push_back(task);
  }
  return share;
}

// Workers take tasks in order, so that no long one is left for the end.
Result run_all(const std::vector<Task>& tasks, const Blame& blame, const GateOptions& options) {
  Result result;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  std::uint64_t done = 0;
  std::atomic<bool> failed = false;
  const auto may_go_on = [&] {
    return !(options.fail_fast && failed) && !should_stop(blame.get_deadline());
  };
  const auto work = [&] {
    for (std::size_t index = next++; index < tasks.size() && may_go_on(); index = next++) {
      Result part = tasks[index].run(blame);
      const bool is_complete = !should_stop(blame.get_deadline());
      if (verdict_of(part) == Verdict::fail) failed = true;
      const std::scoped_lock lock{mutex};
      merge(result, std::move(part));
      if (is_complete) ++done;
      if (options.on_progress) options.on_progress(done, tasks.size());
    }
  };
  parallel::on_threads(options.threads > 0 ? options.threads : parallel::core_count(), work);
  if (done < tasks.size()) {
    result.gaps.insert(fmt::format("{} after {} of {} tasks.",
                                   options.fail_fast && failed ? "It stopped at a failure"
                                   : is_interrupted()          ? "It was stopped"
                                                               : "The time limit ran out",
                                   done, tasks.size()));
  }
  return result;
}

// No job has both phases, or deletes the files that it expires, so only VACUUM can reach these.
void forget_probes_of_the_statement(Result& result) {
  result.probes.erase(std::string{vacuum_probe::blocked_commit});
  result.probes.erase("world: a snapshot expires while an orphan job traces it");
  std::vector<Property> statements;  // Their every case is a VACUUM.
  add_unusual_vacuum(statements, {});
  for (const Property& property : statements) {
    for (const std::string_view probe : property.probes) result.probes.erase(std::string{probe});
  }
}

}  // namespace

std::string_view name_of(Effort effort) {
  return effort == Effort::quick ? "quick" : effort == Effort::standard ? "standard" : "full";
}

Effort effort_named(std::string_view name) {
  for (const Effort effort : {Effort::quick, Effort::standard, Effort::full}) {
    if (name == name_of(effort)) return effort;
  }
  throw Error{fmt::format("unknown effort {}. Use quick, standard or full.", in_quotes(name))};
}

Shard parse_shard(std::string_view text) {
  constexpr std::int64_t most = 10'000;
  const std::vector<std::string_view> parts = split(text, '/');
  const std::int64_t index = parse_integer(parts.front()).value_or(0);
  const std::int64_t count = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > most) {
    throw Error{fmt::format("{} is not a shard. Write i/n with 1 <= i <= n <= {}, as in 2/8.",
                            in_quotes(text), most)};
  }
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

RunInfo run_info(const Subject& subject, const GateOptions& options) {
  return {.command = "verify",
          .subject_flag = subject.flag(),
          .retsim_version = std::string{retsim_version()},
          .tzdata_version = tzdata_version(),
          .seed = options.seed,
          .effort = std::string{name_of(options.effort)},
          .selected = options.selected};
}

void keep_selected(Result& result) {
  const InvariantSet selected = result.run.selected;
  std::erase_if(result.cases, [&](const auto& entry) { return !selected.has(entry.first); });
  std::erase_if(result.findings,
                [&](const Finding& found) { return !selected.has(found.invariant); });
}

void state_assumptions(Result& result) {
  using namespace assumption;
  for (const std::string_view text :
       {short_writes, short_reads, bounded_skew, dead_jobs, one_zone, own_files, published_once}) {
    result.assumptions.emplace(text);
  }
}

Result verify(const Variant& variant, const GateOptions& options) {
  const Deadline deadline =
      options.time_limit ? Deadline::clock::now() + *options.time_limit : Deadline::max();
  const std::vector<Task> checks = all_tasks(options.effort, options.seed);
  std::vector<Task> tasks = checks;
  if (options.self_test) std::ranges::move(self_test_tasks(checks), std::back_inserter(tasks));

  Result result = run_all(share_of(tasks, options), Blame{variant, {}, deadline}, options);
  result.run = run_info(variant, options);
  result.run.subject = variant.name();
  result.shard = options.shard;
  if (!variant.rules().vacuum.has_command) forget_probes_of_the_statement(result);
  keep_selected(result);
  attribute(result, variant);
  state_assumptions(result);
  return result;
}

}  // namespace retsim
