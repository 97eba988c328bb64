#include "properties/proof/scheduler.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"

namespace retsim::proof {
namespace {

constexpr int max_unproved_layouts_per_claim = 3;

bool has_priority(const Goal& goal) { return goal.fails_fast && is_priority_layout(goal.layout); }

class GoalScheduler {
 public:
  explicit GoalScheduler(std::span<const Goal> goals)
      : goals_(goals), order_(goals.size()), attempts_(goals.size()), is_skipped_(goals.size()) {
    // All claims are attempted on the priority layouts first.
    std::ranges::iota(order_, 0UZ);
    std::ranges::stable_partition(order_,
                                  [&](std::size_t index) { return has_priority(goals[index]); });
  }

  // Each thread calls this once. It returns when no goal is left to start.
  void run_worker(const symbolic::SolverOptions& options, const Progress& on_progress) {
    for (std::size_t position = next_++; position < order_.size(); position = next_++) {
      const std::size_t index = order_[position];
      const auto should_stop = [&] {
        return is_skipped_[index] || (options.should_stop && options.should_stop());
      };
      Attempt finished = attempt(goals_[index], {options.limit, should_stop});
      const bool is_interrupted = finished.outcome == Attempt::Outcome::interrupted;
      record_attempt(index, std::move(finished));
      if (!is_interrupted) on_progress(++done_count_, goals_.size());
    }
  }

  std::vector<Attempt> take_attempts() {
    std::vector<Attempt> attempts;
    attempts.reserve(attempts_.size());
    for (std::optional<Attempt>& finished : attempts_) {
      attempts.push_back(std::move(finished).value_or(Attempt{}));
    }
    return attempts;
  }

 private:
  // An attempt takes effect only after all earlier ones have, which keeps the result deterministic.
  void record_attempt(std::size_t index, Attempt finished) {
    const std::scoped_lock lock{mutex_};
    attempts_[index] = std::move(finished);
    while (committed_count_ < order_.size()) {
      const std::size_t next_index = order_[committed_count_];
      std::optional<Attempt>& next_attempt = attempts_[next_index];
      if (!next_attempt) return;
      ++committed_count_;
      if (is_skipped_[next_index]) {
        next_attempt = Attempt{Attempt::Outcome::skipped};
      } else if (goals_[next_index].fails_fast) {
        skip_later_goals(goals_[next_index].claim, next_attempt->outcome);
      }
    }
  }

  void skip_later_goals(const Claim* claim, Attempt::Outcome outcome) {
    if (outcome == Attempt::Outcome::proved || outcome == Attempt::Outcome::interrupted) return;
    const bool is_refuted = outcome == Attempt::Outcome::refuted;
    if (!is_refuted && ++unproved_counts_[claim] < max_unproved_layouts_per_claim) return;
    for (const std::size_t index : std::span{order_}.subspan(committed_count_)) {
      const Goal& goal = goals_[index];
      if (is_refuted || goal.claim == claim || !has_priority(goal)) is_skipped_[index] = true;
    }
  }

  std::span<const Goal> goals_;
  std::vector<std::size_t> order_;  // Indexes of `goals_`, in the order in which they start.
  std::vector<std::optional<Attempt>> attempts_;
  std::vector<std::atomic<bool>> is_skipped_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::uint64_t> done_count_ = 0;
  std::mutex mutex_;  // Guards `attempts_` and the members below.
  std::size_t committed_count_ = 0;
  std::map<const Claim*, int> unproved_counts_;
};

}  // namespace

std::vector<Attempt> attempt_goals(std::span<const Goal> goals,
                                   const symbolic::SolverOptions& solver_options,
                                   const ProofOptions& options) {
  GoalScheduler scheduler{goals};
  parallel::on_threads(options.threads > 0 ? options.threads : parallel::core_count(),
                       [&] { scheduler.run_worker(solver_options, options.on_progress); });
  return scheduler.take_attempts();
}

}  // namespace retsim::proof
