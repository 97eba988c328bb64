#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace retsim::test {

// Makes inputs that a parser accepts. Some are slow to make.
using Seeds = std::function<std::vector<std::string>()>;

// One parser under attack. It may refuse its input with an Error. Any other exception is a bug, and
// so is a result that does not survive being written and read again.
struct FuzzTarget {
  std::string_view name;
  void (*parse)(std::string_view input);
  Seeds seeds;

  // Whether the input was accepted.
  [[nodiscard]] bool run(std::string_view input) const;
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace retsim::test
