#include "sim/moves.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "base/error.hpp"
#include "sim/job.hpp"

namespace retsim::sim {
namespace {

constexpr std::size_t max_jobs = 64;
constexpr std::size_t max_tables = 64;

// One named job for each event, so that a name does not depend on the order of the steps.
Scenario with_named_jobs(Scenario scenario) {
  JobNames names{scenario};
  std::vector<Event> events;
  for (const Event& event : scenario.timeline) {
    const std::size_t jobs = event.starts_one_job() ? 1 : scenario.tables.size();
    if (events.size() + jobs > max_jobs || scenario.tables.size() > max_tables) {
      throw Error{fmt::format("a search may have {} jobs and {} tables at most. Use a handful.",
                              max_jobs, max_tables)};
    }
    for (std::size_t table = 0; table < jobs; ++table) {
      events.push_back(event);
      events.back().job = names.next(event);
      if (!event.starts_one_job()) events.back().table = table;
    }
  }
  scenario.timeline = std::move(events);
  return scenario;
}

}  // namespace

StateGraph::StateGraph(const Scenario& scenario, const Rules& rules, Reduction reduction)
    : scenario_(with_named_jobs(scenario)),
      bounds_(scenario.exploration.value_or(Exploration{})),
      names_(scenario_),
      rules_(rules) {
  if (reduction == Reduction::on) reducer_.emplace(scenario_);
}

State StateGraph::first_state() const {
  State first{World{scenario_}, 0, bounds_.max_faults};
  start_due_jobs(first);
  return first;
}

std::vector<Move> StateGraph::moves_from(const State& state) const {
  std::vector<Move> moves;
  moves.reserve(2 * state.world.jobs.size() + 1);
  for (std::size_t index = 0; index < state.world.jobs.size(); ++index) {
    const Job& job = *state.world.jobs[index];
    if (job.has_ended() || (reducer_ && reducer_->has_twin(state.world, index))) continue;
    assert(index <= std::numeric_limits<std::uint16_t>::max());
    const auto number = static_cast<std::uint16_t>(index);
    moves.push_back({.job = number});
    if (state.faults_left == 0) continue;
    for (const Fault fault : bounds_.faults) {
      if (can_strike(fault, job.next())) moves.push_back({.fault = fault, .job = number});
    }
  }
  if (may_advance(state)) moves.push_back({Move::Kind::advance});
  if (moves.empty()) moves.push_back({Move::Kind::settle});
  return moves;
}

std::size_t StateGraph::put_sufficient_first(const State& state, std::vector<Move>& moves) const {
  if (!reducer_ || moves.size() == 1 || state.events_started < scenario_.timeline.size()) {
    return moves.size();
  }
  const std::vector<bool> jobs = reducer_->sufficient_jobs(state.world);
  const auto others =
      std::stable_partition(moves.begin(), moves.end(), [&](Move move) { return jobs[move.job]; });
  assert(others != moves.begin());
  return static_cast<std::size_t>(others - moves.begin());
}

bool StateGraph::may_advance(const State& state) const {
  if (state.events_started == scenario_.timeline.size()) return false;
  if (!bounds_.longest_write) return true;
  const Instant earliest = scenario_.timeline[state.events_started].at - *bounds_.longest_write;
  return std::ranges::all_of(state.world.jobs, [&](const std::shared_ptr<Job>& job) {
    return job->writing_since().value_or(earliest) >= earliest;
  });
}

State StateGraph::after(Move move, State state, Journal& journal) const {
  if (move.kind == Move::Kind::step) {
    if (move.fault != Fault::none) --state.faults_left;
    assert(state.faults_left >= 0);
    step(state.world, move.job, move.fault, rules_, journal);
  } else if (move.kind == Move::Kind::advance) {
    assert(state.events_started < scenario_.timeline.size());
    advance_clock(state.world, scenario_.timeline[state.events_started].at, rules_, journal);
    start_due_jobs(state);
  } else {
    Driver{state.world, names_, rules_, journal}.settle();
  }
  return state;
}

void StateGraph::start_due_jobs(State& state) const {
  for (; state.events_started < scenario_.timeline.size(); ++state.events_started) {
    const Event& event = scenario_.timeline[state.events_started];
    if (event.at != state.world.now) break;
    state.world.jobs.push_back(make_job(event.job, event, event.table.value_or(0)));
  }
}

// One event for each step: the first of a job starts it, and the others resume it.
Scenario StateGraph::scenario_of(std::span<const Move> moves) const {
  Scenario path = scenario_;
  path.timeline.clear();
  path.expectations.clear();
  path.exploration.reset();
  State state = first_state();
  Journal silent;
  for (const Move move : moves) {
    if (move.kind == Move::Kind::settle) {
      path.timeline.push_back({state.world.now, Verb::settle});
      break;
    }
    state = after(move, std::move(state), silent);
    if (move.kind != Move::Kind::step) continue;

    const Job& job = *state.world.jobs[move.job];
    const bool starts = starts_job(job.event().verb) &&
                        std::ranges::count(path.timeline, job.name(), &Event::job) == 0;
    Event event = starts ? job.event() : Event{.verb = Verb::resume, .job = job.name()};
    event.at = state.world.now;
    event.fault = move.fault;
    if (!job.has_ended()) event.until = job.next();
    path.timeline.push_back(std::move(event));
  }
  return path;
}

}  // namespace retsim::sim
