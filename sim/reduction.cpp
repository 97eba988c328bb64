#include "sim/reduction.hpp"

#include <algorithm>
#include <map>

#include "model/vacuum/statement.hpp"
#include "sim/job.hpp"
#include "sim/scenario/file_format.hpp"
#include "sim/scenario/references.hpp"

namespace retsim::sim {
namespace {

bool may_list_files(const Event& event) {
  if (event.verb != Verb::vacuum) return event.verb == Verb::schedule;
  if (event.runner != Runner::command) {
    return event.runner == Runner::orphan_job || event.runner == Runner::orphan_call;
  }
  return syntax_error_in(event).empty() && parse_vacuum(event.statement).remove_orphans;
}

bool names_files(Verb verb) {
  return uploads_files(verb) || verb == Verb::retention || verb == Verb::publish;
}

// All that the event says, but for its time and its job's name.
std::string text_of(const Scenario& scenario, const Event& event) {
  Scenario alone{.tables = {{}}, .timeline = {event}};
  alone.timeline[0].at = scenario.timeline[0].at;
  alone.timeline[0].table = 0;
  alone.timeline[0].job.clear();
  return std::to_string(event.table.value_or(0)) + write_scenario(alone);
}

std::string text_without_job_names(Scenario scenario) {
  for (Event& event : scenario.timeline) event.job.clear();
  return write_scenario(scenario);
}

}  // namespace

Reducer::Reducer(const Scenario& scenario) : scenario_(scenario) {
  // A cleanup lists and deletes files in the order of their names, so it tells their writers apart.
  const bool has_cleanup = std::ranges::any_of(scenario.timeline, [](const Event& event) {
    return event.verb == Verb::vacuum || event.verb == Verb::schedule;
  });
  const std::string everything_else = text_without_job_names(scenario);
  std::map<std::string, std::size_t> kinds;
  for (const Event& event : scenario.timeline) {
    Traits& traits = traits_.emplace_back(Traits{.lists_files = may_list_files(event)});
    has_quota_ = has_quota_ || event.settings.quota.has_value();
    const bool is_mentioned = everything_else.find(event.job) != std::string::npos;
    if (is_mentioned || (has_cleanup && names_files(event.verb))) continue;
    traits.kind = kinds.emplace(text_of(scenario, event), kinds.size()).first->second;
  }
  for (const TableSpec& table : scenario.tables) {
    has_quota_ = has_quota_ || table.settings.quota.has_value();
  }
}

const Reducer::Traits& Reducer::traits_of(const Job& job) const {
  static const Traits launched{.lists_files = true};
  if (job.event().verb == Verb::work) return launched;
  return traits_.at(static_cast<std::size_t>(&job.event() - scenario_.timeline.data()));
}

bool Reducer::has_twin(const World& world, std::size_t job) const {
  const Job& one = *world.jobs[job];
  const std::optional<std::size_t> kind = traits_of(one).kind;
  return kind && std::ranges::any_of(std::span{world.jobs}.first(job), [&](const auto& other) {
           return !other->has_ended() && traits_of(*other).kind == kind &&
                  other->progress() == one.progress();
         });
}

std::vector<bool> Reducer::sufficient_jobs(const World& world) const {
  const auto running = [&](const auto& is_wanted) {
    std::vector<bool> jobs(world.jobs.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      jobs[index] = !world.jobs[index]->has_ended() && is_wanted(*world.jobs[index]);
    }
    return jobs;
  };
  const auto first = [&](const auto& is_wanted) -> const Job* {
    const auto found = std::ranges::find_if(
        world.jobs, [&](const auto& job) { return !job->has_ended() && is_wanted(*job); });
    return found == world.jobs.end() ? nullptr : found->get();
  };
  const auto is_any = [](const Job& /*job*/) { return true; };
  const auto is_optimizers = [](const Job& job) { return is_fleet_wide(job.event().verb); };
  const auto is_launched = [](const Job& job) { return job.event().verb == Verb::work; };
  const auto lists_files = [&](const Job& job) { return traits_of(job).lists_files; };
  const auto edits_settings = [](const Job& job) {
    return job.event().verb == Verb::set || job.event().verb == Verb::alter;
  };

  // An upload depends on the table's settings, and shows only in a listing or against a quota.
  const Job* uploader = first([](const Job& job) { return job.next() == Step::upload; });
  if (uploader != nullptr && !has_quota_ && first(lists_files) == nullptr &&
      first(edits_settings) == nullptr) {
    return running([&](const Job& job) { return &job == uploader; });
  }
  // Analyzers and schedulers read properties, and share their rows with launched jobs alone.
  if (first(is_optimizers) != nullptr) {
    const bool is_apart = first(is_launched) == nullptr && first(edits_settings) == nullptr;
    return is_apart ? running(is_optimizers) : running(is_any);
  }
  // Jobs on different storages never meet, unless a table refers to another's files.
  const bool has_borrower = std::ranges::any_of(world.layout->tables, [&](const TableInfo& info) {
    return world.layout->storages[info.storage].users.size() > info.tables_on_storage.size();
  });
  const Job* leader = first(is_any);
  return running([&](const Job& job) {
    return has_borrower || world.info(job.table()).storage == world.info(leader->table()).storage;
  });
}

}  // namespace retsim::sim
