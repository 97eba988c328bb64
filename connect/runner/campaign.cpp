#include "connect/runner/campaign.hpp"

#include <algorithm>

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t largest_batch = 500;

}  // namespace

TimeBudget budget_for(Effort effort) {
  if (effort == Effort::quick) return {.usual = 10s, .longest = 90s};
  if (effort == Effort::standard) return {.usual = 50s, .longest = 4min};
  return {.usual = 15min, .longest = 30min};
}

Campaign::Campaign(std::vector<Source> sources, TimeBudget budget, OnProgress on_progress)
    : budget_(budget), on_progress_(std::move(on_progress)) {
  for (Source& source : sources) {
    // A source sorts its cases on first use. That must not count against the effort's limits.
    if (source.count > 0 && !should_stop(budget_.deadline)) source.at(0);
    lanes_.push_back({.source = std::move(source)});
  }
  started_ = Clock::now();
  if (budget_.deadline == Deadline::max()) return;
  budget_.usual = std::max<Duration>(floor<Duration>(budget_.deadline - started_), 1ms);
  budget_.longest = budget_.usual;
}

// Below 0 through its first few cases, below 1 through the core, and from 1 to 2 through the
// rest.
double Campaign::Lane::progress() const {
  const auto fraction = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  if (dealt < source.least()) return fraction(dealt, source.least()) - 1;
  if (dealt < source.core) return fraction(dealt, source.core);
  return 1 + fraction(dealt - source.core, source.count - source.core);
}

Duration Campaign::time_to_explore(const Lane& lane) const {
  const Duration limit = lane.dealt < lane.source.core ? budget_.longest : budget_.usual;
  return found_ ? std::min(limit, budget_.longest * 3 / 4) : limit;
}

// Short enough to stop on time, and long enough for pipelining to pay.
std::uint64_t Campaign::batch_size(const Lane& lane) const {
  const Clock::duration slice = std::min<Duration>(budget_.usual / 50, 200ms);
  const auto affordable = static_cast<std::uint64_t>(slice * static_cast<std::int64_t>(lane.dealt) /
                                                     (lane.spent + Clock::duration{1}));
  const std::uint64_t size = std::min({affordable, lane.dealt, largest_batch});
  return std::clamp<std::uint64_t>(size, 1, lane.source.count - lane.dealt);
}

std::optional<Batch> Campaign::next() {
  const Clock::time_point now = Clock::now();
  if (running_ != nullptr) running_->spent += now - dealt_at_;
  report_progress();
  running_ = nullptr;
  for (Lane& lane : lanes_) {
    if (lane.dealt == lane.source.count || now - started_ >= time_to_explore(lane)) continue;
    if (running_ == nullptr || lane.progress() < running_->progress()) running_ = &lane;
  }
  if (running_ == nullptr || is_interrupted()) return {};

  Batch batch{.source = &running_->source};
  for (std::uint64_t left = batch_size(*running_); left > 0; --left) {
    batch.cases.push_back(running_->source.at(running_->dealt++));
  }
  dealt_at_ = Clock::now();
  return batch;
}

void Campaign::allow_more(Duration time) {
  if (budget_.longest > budget_.usual) budget_.longest += time;
}

Deadline Campaign::end_of_shrinking() const {
  return std::min(started_ + budget_.longest, Clock::now() + budget_.usual);
}

bool Campaign::was_cut_short() const {
  return std::ranges::any_of(lanes_,
                             [](const Lane& lane) { return lane.dealt < lane.source.count; });
}

bool Campaign::has_dealt_core() const {
  return std::ranges::all_of(lanes_,
                             [](const Lane& lane) { return lane.dealt >= lane.source.core; });
}

bool Campaign::has_dealt_enough() const {
  return std::ranges::all_of(lanes_,
                             [](const Lane& lane) { return lane.dealt >= lane.source.least(); });
}

void Campaign::report_progress() const {
  if (!on_progress_) return;
  constexpr std::uint64_t whole = 1000;
  std::uint64_t dealt = 0;
  std::uint64_t count = 1;
  for (const Lane& lane : lanes_) {
    dealt += lane.dealt;
    count += lane.source.count;
  }
  const auto by_time =
      static_cast<std::uint64_t>((Clock::now() - started_) / (budget_.usual / whole));
  on_progress_(std::min(std::max(dealt * whole / count, by_time), whole - 1), whole);
}

}  // namespace retsim
