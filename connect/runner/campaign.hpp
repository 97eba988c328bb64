#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "connect/runner/sources.hpp"
#include "properties/gate/findings.hpp"

namespace retsim {

struct TimeBudget {
  Duration usual = std::chrono::years{1};
  // A subject too slow to finish the core cases in the usual time has this long.
  Duration longest = std::chrono::years{1};
  // The end of --time, which replaces both with whatever is left when the cases start.
  Deadline deadline = Deadline::max();
};

TimeBudget budget_for(Effort effort);

// Some cases of one source, to be asked together.
struct Batch {
  const Source* source = nullptr;
  std::vector<Drawn> cases;
};

// Deals out batches, sized to the subject's speed, so that all sources advance together until they
// or the time run out. What a batch cost is the time until the next one is asked for.
class Campaign {
 public:
  using Clock = std::chrono::steady_clock;
  using OnProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

  Campaign(std::vector<Source> sources, TimeBudget budget, OnProgress on_progress);

  std::optional<Batch> next();
  // Something has been found, so the last part of the time is kept for shrinking it.
  void keep_time_to_shrink() { found_ = true; }
  // Lengthens the time for the core, unless one limit was set for everything.
  void allow_more(Duration time);
  // For shrinking that starts now.
  [[nodiscard]] Deadline end_of_shrinking() const;
  // Whether the clock, not the effort, ended it.
  [[nodiscard]] bool was_cut_short() const;
  // Whether every source has dealt its core, which a verdict needs.
  [[nodiscard]] bool has_dealt_core() const;
  // Whether each has dealt the least for which agreement between two subjects means anything.
  [[nodiscard]] bool has_dealt_enough() const;

 private:
  struct Lane {
    Source source;
    std::uint64_t dealt = 0;
    Clock::duration spent{};

    [[nodiscard]] double progress() const;
  };

  [[nodiscard]] Duration time_to_explore(const Lane& lane) const;
  [[nodiscard]] std::uint64_t batch_size(const Lane& lane) const;
  void report_progress() const;

  std::vector<Lane> lanes_;
  TimeBudget budget_;
  OnProgress on_progress_;
  Clock::time_point started_;
  Clock::time_point dealt_at_;
  Lane* running_ = nullptr;
  bool found_ = false;
};

}  // namespace retsim
