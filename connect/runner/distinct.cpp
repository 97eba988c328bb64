#include "connect/runner/distinct.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <queue>
#include <string>

#include "base/parallel.hpp"

namespace retsim {
namespace {

using Order = std::vector<std::uint64_t>;

// For each case, the numbers of its features.
std::vector<std::vector<std::size_t>> numbered_features(const NumberedCases& cases,
                                                        std::uint64_t count, FeaturesOf describe) {
  const Variant reference;
  std::vector<std::set<std::string>> names(count);
  parallel::for_each_index(
      count, [&](std::uint64_t index) { names[index] = describe(*cases(index).value, reference); });
  std::map<std::string, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> features(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    for (const std::string& name : names[index]) {
      features[index].push_back(numbers.try_emplace(name, numbers.size()).first->second);
    }
  }
  return features;
}

// Picks cases greedily. A feature is worth far less each time that it has been met.
class Cover {
 public:
  explicit Cover(std::vector<std::vector<std::size_t>> features)
      : features_(std::move(features)), taken_(features_.size()) {
    for (std::size_t index = 0; index < features_.size(); ++index) {
      for (const std::size_t feature : features_[index])
        met_.resize(std::max(met_.size(), feature + 1));
      queue_.emplace(novelty(index), index);
    }
  }

  std::uint64_t take_most_novel() {
    while (true) {
      const auto [score, index] = queue_.top();
      queue_.pop();
      if (taken_[index]) continue;
      // Scores only fall, so one that is still right is still the highest.
      if (novelty(index) == score) return take(index);
      queue_.emplace(novelty(index), index);
    }
  }

  std::uint64_t take_earliest() {
    while (taken_[earliest_]) ++earliest_;
    return take(earliest_);
  }

 private:
  [[nodiscard]] std::uint64_t novelty(std::size_t index) const {
    std::uint64_t sum = 0;
    for (const std::size_t feature : features_[index]) {
      sum += (std::uint64_t{1} << 48U) >> std::min<std::size_t>(4 * met_[feature], 49);
    }
    return sum;
  }

  std::uint64_t take(std::size_t index) {
    taken_[index] = true;
    for (const std::size_t feature : features_[index]) ++met_[feature];
    return index;
  }

  std::vector<std::vector<std::size_t>> features_;
  std::vector<bool> taken_;
  std::vector<std::size_t> met_;
  std::priority_queue<std::pair<std::uint64_t, std::size_t>> queue_;
  std::size_t earliest_ = 0;
};

Order order_of(const NumberedCases& cases, std::uint64_t count, FeaturesOf describe) {
  Cover cover{numbered_features(cases, count, describe)};
  Order order(count);
  for (std::uint64_t place = 0; place < count; ++place) {
    // Every third case comes in the source's own order, to cover what no feature describes.
    order[place] = place % 3 == 2 ? cover.take_earliest() : cover.take_most_novel();
  }
  return order;
}

}  // namespace

NumberedCases distinct_first(NumberedCases cases, std::uint64_t count, FeaturesOf describe) {
  return [cases = std::move(cases), count, describe,
          order = std::make_shared<Order>()](std::uint64_t index) {
    if (order->empty()) *order = order_of(cases, count, describe);
    return cases(index < count ? (*order)[index] : index);
  };
}

}  // namespace retsim
