#include "sim/replay.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "model/time/time_text.hpp"
#include "sim/job.hpp"
#include "sim/prefetch.hpp"

namespace retsim::sim {
namespace {

using std::chrono::days;
using std::chrono::hours;
using Hour = Occurrence::Hour;

// Longer than the longest default grace, which is the orphan job's.
constexpr Duration past_every_grace = days{8};

// As cron does: at one reading of the zone's wall clock.
void add_daily(const Event& event, const Recurrence& rule, const Zone& zone,
               std::vector<Occurrence>& runs) {
  const auto add = [&](Instant at, Hour hour) {
    if (at >= event.at && at <= rule.through) runs.push_back({at, &event, hour});
  };
  for (WallClock reading = zone.wall(event.at); first_reaching(zone, reading) <= rule.through;
       reading += rule.every) {
    const auto resolved = resolve(zone, reading);
    if (const auto* skipped = std::get_if<Skipped>(&resolved)) {
      add(skipped->gap_end, rule.skips_gap ? Hour::missed : Hour::skipped);
    } else if (const auto* repeated = std::get_if<Repeated>(&resolved)) {
      add(repeated->first, Hour::repeated);
      if (rule.repeats_overlap || repeated->second == event.at) {
        add(repeated->second, Hour::repeated);
      }
    } else {
      add(std::get<Unique>(resolved).at, Hour::plain);
    }
  }
}

void add_runs(const Event& event, const Zone& zone, std::vector<Occurrence>& runs) {
  if (!event.recurrence) return runs.push_back({event.at, &event});
  const Recurrence& rule = *event.recurrence;
  assert(rule.every > Duration{} && rule.through >= event.at);
  if (rule.every % days{1} == Duration{}) return add_daily(event, rule, zone, runs);
  for (Instant at = event.at; at <= rule.through; at += rule.every) runs.push_back({at, &event});
}

}  // namespace

std::vector<Occurrence> occurrences_of(const Scenario& scenario) {
  std::vector<Occurrence> runs;
  for (const Event& event : scenario.timeline) {
    add_runs(event, scenario.zone.value_or(Zone{}), runs);
    assert(!runs.empty() && runs.back().event == &event);
    runs.back().is_last = true;
  }
  std::ranges::stable_sort(runs, {}, &Occurrence::at);
  return runs;
}

JobNames::JobNames(const Scenario& scenario) {
  for (const Event& event : scenario.timeline) {
    if (!event.job.empty()) taken_.insert(event.job);
  }
  for (const TableSpec& table : scenario.tables) {
    for (const Snapshot& snapshot : table.metadata.snapshots) taken_.insert(snapshot.id);
    for (const OperationRow& row : table.operations) taken_.insert(row.operation.id.value_or(""));
  }
}

std::string JobNames::next(const Event& event) {
  if (!event.job.empty()) return event.job;
  const std::string_view stem =
      event.runner == Runner::command ? name_of(event.verb) : name_of(event.runner);
  std::string name;
  do {
    name.assign(stem).append("-").append(std::to_string(++counts_[stem]));
  } while (taken_.contains(name));
  return name;
}

Duration recovery_time(const Rules& rules, const Scenario& scenario) {
  const Strategy& strategy = rules.analyzer.strategies.front();
  // At worst a claim times out and the longest wait follows. Hourly passes notice each an hour
  // late.
  return strategy.timeout +
         std::max({strategy.success_wait, strategy.failure_wait, strategy.breaker_wait}) +
         hours{2} + std::min<Duration>(scenario.skew_bound, days{1});
}

void Driver::perform(const Occurrence& occurrence) {
  const Event& event = *occurrence.event;
  // Settling takes days, during which later events fall due.
  advance_clock(world_, std::max(occurrence.at, world_.now), rules_, journal_);
  if (occurrence.hour == Hour::repeated) {
    journal_.probe(Probe::run_in_repeated_hour);
    note("the clock shows this run time twice");
  } else if (occurrence.hour != Hour::plain) {
    journal_.probe(Probe::run_in_skipped_hour);
    note(fmt::format("the clock skips the run time, so {} {}", name_of(event.verb),
                     occurrence.hour == Hour::missed ? "misses a run" : "runs as the gap ends"));
  }
  if (occurrence.hour != Hour::missed) {
    journal_.begin_event(world_, event);
    perform(event);
  }
  journal_.end_event(world_, event, occurrence.is_last);
}

void Driver::perform(const Event& event) {
  if (starts_job(event.verb)) return start(event);
  if (event.verb == Verb::work) return work(event);
  if (event.verb == Verb::maintain) return maintain(event);
  if (event.verb == Verb::resume) return resume(event);
  assert(event.verb == Verb::settle);
  settle();
}

void Driver::start(const Event& event) {
  const std::size_t first = event.table.value_or(0);
  const std::size_t end = event.starts_one_job() ? first + 1 : world_.tables.size();
  assert(end <= world_.tables.size());
  for (std::size_t table = first; table < end; ++table) {
    prefetch_after(world_, table, event.verb);
    world_.jobs.push_back(make_job(names_.next(event), event, table));
    run(world_.jobs.size() - 1, event, true);
    if (world_.jobs.back()->has_ended()) world_.jobs.pop_back();
  }
}

void Driver::work(const Event& event) {
  for (std::size_t index = 0; index < world_.jobs.size(); ++index) {
    const Job& job = *world_.jobs[index];
    if (job.event().verb != Verb::work || job.has_ended()) continue;
    if (event.table.value_or(job.table()) != job.table()) continue;
    prefetch_after(world_, job.table(), Verb::work);
    run(index, event, job.next() == Step::load);
  }
}

void Driver::maintain(const Event& event) {
  static const Event analyze{.verb = Verb::analyze};
  static const Event schedule{.verb = Verb::schedule};
  start(analyze);
  start(schedule);
  work(event);
}

void Driver::resume(const Event& event) {
  for (std::size_t index = 0; index < world_.jobs.size(); ++index) {
    const Job& job = *world_.jobs[index];
    if (job.name() == event.job && !job.has_ended()) return run(index, event, false);
  }
  note(event.job + " is not running, so there is nothing to resume");
}

void Driver::run(std::size_t job, const Event& event, bool is_new) {
  Job& actor = world_.edit_job(job);
  assert(!actor.has_ended());
  if (event.skew) actor.set_skew(*event.skew);
  actor.set_undisturbed(is_new && !event.until && event.fault == Fault::none &&
                        actor.clock(world_).skew == Duration{});
  const bool crashes = event.fault == Fault::crash;
  Fault pending = crashes ? Fault::none : event.fault;
  if (!crashes || event.until) {
    do {
      const Fault fault =
          can_strike(pending, actor.next()) ? std::exchange(pending, Fault::none) : Fault::none;
      step(world_, job, fault, rules_, journal_);
    } while (!actor.has_ended() && actor.next() != event.until);
  }
  if (crashes && !actor.has_ended()) step(world_, job, Fault::crash, rules_, journal_);
  assert(actor.has_ended() || actor.next() == event.until);
  if (pending != Fault::none)
    note(fmt::format("no step came that {} could strike", name_of(pending)));
}

void Driver::settle() {
  static const Event fault_free{.verb = Verb::maintain, .skew = Duration{}};
  static const Event retention{.verb = Verb::retention};
  static const Event vacuum{.verb = Verb::vacuum, .statement = "VACUUM t REMOVE ORPHAN FILES"};
  note("faults stop");
  const Instant since = world_.now;
  for (Shared<Storage>& storage : world_.storages) storage.edit().stop_faults();
  for (std::size_t job = 0; job < world_.jobs.size(); ++job) {
    if (!world_.jobs[job]->has_ended()) run(job, fault_free, false);
  }
  assert(std::ranges::all_of(world_.jobs, &Job::has_ended));
  assert(std::ranges::all_of(
      world_.tables, [](const Table& table) { return table.optimizer->running_jobs == 0; }));

  const Instant limit = since + recovery_time(rules_, *world_.scenario);
  for (std::size_t table = 0; table < world_.tables.size(); ++table) {
    if (!world_.wants_maintenance(table, rules_.analyzer.strategies.front())) continue;
    while (world_.tables[table].optimizer->maintained_at < since && world_.now < limit) {
      advance_clock(world_, std::min(world_.now + hours{1}, limit), rules_, journal_);
      maintain(fault_free);
    }
  }
  journal_.recovery_ended(world_, since);

  advance_clock(world_, since + past_every_grace, rules_, journal_);
  start(retention);
  start(vacuum);
}

void Driver::note(std::string text) {
  if (journal_.narrates) journal_.narrate(world_, {"world", std::move(text)});
}

World replay(const Scenario& scenario, const Rules& rules, Journal& journal) {
  World world{scenario};
  Driver driver{world, JobNames{scenario}, rules, journal};
  for (const Occurrence& occurrence : occurrences_of(scenario)) driver.perform(occurrence);
  return world;
}

}  // namespace retsim::sim
