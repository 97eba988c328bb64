#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/reduction.hpp"
#include "sim/replay.hpp"

// The graph that a search walks: its states, and the moves between them.
namespace retsim::sim {

// One step of one job, with or without a fault; a jump of the clock to the next event, which starts
// that event's job; or, when nothing else is left, settling.
struct Move {
  enum class Kind : std::uint8_t { step, advance, settle };

  Kind kind = Kind::step;
  Fault fault = Fault::none;
  std::uint16_t job = 0;
};

struct State {
  World world;
  std::size_t events_started = 0;
  int faults_left = 0;

  [[nodiscard]] std::uint64_t fingerprint() const {
    return Fingerprint{}.add(world.fingerprint(), faults_left).value();
  }
};

// Any number of threads may use it at once. It must outlive its states.
class StateGraph {
 public:
  // Throws Error if the scenario has too many jobs or tables.
  StateGraph(const Scenario& scenario, const Rules& rules, Reduction reduction);
  StateGraph(const StateGraph&) = delete;
  StateGraph& operator=(const StateGraph&) = delete;

  [[nodiscard]] const Exploration& bounds() const { return bounds_; }
  [[nodiscard]] State first_state() const;
  [[nodiscard]] std::vector<Move> moves_from(const State& state) const;
  // Puts first the moves that are enough to try, and says how many those are.
  [[nodiscard]] std::size_t put_sufficient_first(const State& state,
                                                 std::vector<Move>& moves) const;
  [[nodiscard]] State after(Move move, State state, Journal& journal) const;
  // Moves from the first state on, as a scenario to replay.
  [[nodiscard]] Scenario scenario_of(std::span<const Move> moves) const;

 private:
  [[nodiscard]] bool may_advance(const State& state) const;
  void start_due_jobs(State& state) const;

  Scenario scenario_;
  Exploration bounds_;
  JobNames names_;
  const Rules& rules_;
  std::optional<Reducer> reducer_;
};

}  // namespace retsim::sim
