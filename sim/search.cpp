#include "sim/search.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <utility>

#include "base/parallel.hpp"
#include "sim/moves.hpp"

namespace retsim::sim {
namespace {

constexpr std::size_t states_per_share = 64;

// How a state was first reached. That and its fingerprint are all that must be kept of it.
struct Arrival {
  std::uint32_t from = 0;  // An index into the level before.
  Move move;
};

// The states at each depth, in the order in which they were found.
using Levels = std::vector<std::vector<Arrival>>;

// What the moves from a few states of one level have reached.
struct Share {
  struct Found {
    Arrival arrival;
    std::uint64_t fingerprint = 0;
    std::optional<State> state;  // If there is room.
  };

  std::unique_ptr<Inspector> inspector;
  std::vector<Found> found;
  absl::flat_hash_set<std::uint64_t> seen;
  std::uint64_t moves = 0;
  std::uint64_t dead_ends = 0;
};

// How many of a level's states are kept whole: fewer, the larger each is.
std::size_t room_for_states(const World& world) {
  std::size_t files = 1;
  for (const Shared<Storage>& storage : world.storages) files += storage->listing().size();
  return std::min<std::size_t>(4'000, 250'000 / files);
}

// Makes the moves to a state of the last level again. Its neighbour shares most of the way.
class Trail {
 public:
  Trail(const StateGraph& graph, const Levels& levels, const State& first)
      : graph_(graph), levels_(levels), steps_{{0, first}} {}

  const State& to(std::uint32_t index) { return to(levels_.size() - 1, index); }

 private:
  struct Visited {
    std::uint32_t index;
    State state;
  };

  const State& to(std::size_t depth, std::uint32_t index) {
    if (depth < steps_.size() && steps_[depth].index == index) return steps_[depth].state;
    const Arrival arrival = levels_[depth][index];
    State state = graph_.after(arrival.move, to(depth - 1, arrival.from), silent_);
    while (steps_.size() > depth) steps_.pop_back();
    return steps_.emplace_back(Visited{index, std::move(state)}).state;
  }

  const StateGraph& graph_;
  const Levels& levels_;
  std::vector<Visited> steps_;  // One for each depth.
  Journal silent_;
};

class Search {
 public:
  Search(const StateGraph& graph, const MakeInspector& make_inspector)
      : graph_(graph), make_inspector_(make_inspector) {}

  SearchReport run() && {
    // This also fills in the hashes that its parts remember, so threads will only read them.
    fingerprints_ = {first_.fingerprint()};
    seen_.insert(fingerprints_.front());
    for (;; ++report_.depth) {
      const std::size_t width = levels_.back().size();
      parallel::in_order((width + states_per_share - 1) / states_per_share,
                         [&](std::size_t share) { return search_share(share * states_per_share); },
                         [&](std::size_t /*share*/, Share&& share) { merge(share); });
      if (is_stopped_ || next_level_.empty()) break;
      levels_.push_back(std::exchange(next_level_, {}));
      kept_ = std::exchange(next_kept_, {});
      fingerprints_ = std::exchange(next_fingerprints_, {});
    }
    report_.states = seen_.size();
    report_.is_complete = !is_stopped_;
    return report_;
  }

 private:
  // On any thread.
  Share search_share(std::size_t first) {
    if (is_stopped_) return {};
    Share share{make_inspector_()};
    Trail trail{graph_, levels_, first_};
    const std::size_t end = std::min(first + states_per_share, levels_.back().size());
    for (auto index = static_cast<std::uint32_t>(first); index < end; ++index) {
      const std::optional<State> kept =
          index < kept_.size() ? std::exchange(kept_[index], {}) : std::nullopt;
      const State& state = kept ? *kept : trail.to(index);
      assert(state.fingerprint() == fingerprints_[index]);  // The same moves give the same state.
      expand(index, state, share);
    }
    return share;
  }

  void expand(std::uint32_t index, const State& state, Share& share) const {
    std::vector<Move> moves = graph_.moves_from(state);
    for (std::size_t at = 0, end = graph_.put_sufficient_first(state, moves); at < end; ++at) {
      const Arrival arrival{index, moves[at]};
      State next = graph_.after(arrival.move, state, share.inspector->journal());
      ++share.moves;
      const bool is_accepted = share.inspector->accepts([this, arrival] { return path(arrival); });
      if (arrival.move.kind == Move::Kind::settle) {
        ++share.dead_ends;
      } else if (!is_accepted) {
        end = moves.size();  // The other jobs were to have their turn after this move.
      } else if (const std::uint64_t hash = next.fingerprint(); share.seen.insert(hash).second) {
        share.found.push_back({arrival, hash});
        if (share.found.size() < room_ / 8) share.found.back().state = std::move(next);
      }
    }
  }

  // One share at a time, in order.
  void merge(Share& share) {
    if (is_stopped_) return;
    report_.moves += share.moves;
    report_.dead_ends += share.dead_ends;
    is_stopped_ = !share.inspector->hand_in();
    for (Share::Found& found : share.found) {
      if (is_stopped_ || !seen_.insert(found.fingerprint).second) continue;
      next_level_.push_back(found.arrival);
      next_fingerprints_.push_back(found.fingerprint);
      if (next_kept_.size() < room_) next_kept_.push_back(std::move(found.state));
      is_stopped_ = seen_.size() > graph_.bounds().max_states;
    }
  }

  [[nodiscard]] Scenario path(Arrival last) const {
    std::vector<Move> moves(levels_.size());
    for (std::size_t depth = moves.size(); depth-- > 0; last = levels_[depth][last.from]) {
      moves[depth] = last.move;
    }
    return graph_.scenario_of(moves);
  }

  const StateGraph& graph_;
  const MakeInspector& make_inspector_;
  const State first_ = graph_.first_state();
  const std::size_t room_ = room_for_states(first_.world);

  // Shares read these.
  Levels levels_{{Arrival{}}};
  std::vector<std::optional<State>> kept_;   // Some states of the last level, whole.
  std::vector<std::uint64_t> fingerprints_;  // Of all its states.
  std::atomic<bool> is_stopped_ = false;

  // Merging writes these.
  absl::flat_hash_set<std::uint64_t> seen_;
  std::vector<Arrival> next_level_;
  std::vector<std::optional<State>> next_kept_;
  std::vector<std::uint64_t> next_fingerprints_;
  SearchReport report_;
};

}  // namespace

SearchReport search(const Scenario& scenario, const Rules& rules,
                    const MakeInspector& make_inspector, Reduction reduction) {
  const StateGraph graph{scenario, rules, reduction};
  return Search{graph, make_inspector}.run();
}

}  // namespace retsim::sim
