#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace retsim {

// The source of a generator's random choices. RapidCheck records each one and shrinks it towards
// the low end, so a generator lists the simplest option first.
class Choices {
 public:
  virtual ~Choices() = default;

  // From `low` to `high`, both included.
  virtual std::int64_t between(std::int64_t low, std::int64_t high) = 0;

  // Shrinks to false.
  bool one_in(std::int64_t odds) { return between(1, odds) == odds; }

  template <typename Options>
  const auto& from(const Options& options) {
    return *std::next(std::begin(options), between(0, std::ssize(options) - 1));
  }

  template <typename T>
  T one_of(std::initializer_list<T> options) {
    return from(options);
  }
};

}  // namespace retsim
