#include <array>
#include <random>

#include "base/text.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;

namespace {

std::string mutated(std::string input, std::mt19937_64& random) {
  constexpr std::array<std::string_view, 16> tokens{"0",
                                                    "-1",
                                                    "2147483648",
                                                    "9223372036854775807",
                                                    "9999-12-31T23:59:59Z",
                                                    "0001-01-01T00:00:00Z",
                                                    "null",
                                                    "\"",
                                                    "'",
                                                    "\n",
                                                    "[",
                                                    "{",
                                                    ",",
                                                    "\\",
                                                    "\xff",
                                                    "1e999"};
  for (std::uint64_t edits = 1 + random() % 3; edits > 0 && !input.empty(); --edits) {
    const std::size_t at = random() % input.size();
    const std::size_t length = 1 + random() % 12;
    const std::size_t elsewhere = random() % input.size();
    const std::string_view token = tokens.at(random() % tokens.size());
    const std::size_t digits = std::min(input.find_first_of("0123456789", at), input.size());
    // clang-format off
    switch (random() % 6) {
      case 0: input[at] = static_cast<char>(random()); break;
      case 1: input.erase(at, length); break;
      case 2: input.insert(at, input.substr(elsewhere, length)); break;
      case 3: input.insert(at, token); break;
      case 4: input.replace(digits, input.find_first_not_of("0123456789", digits) - digits, token); break;
      default: input.replace(digits, 1, std::to_string(random() % 10));
    }
    // clang-format on
  }
  return input;
}

}  // namespace

// The short run that needs no special build. `./dev release-check fuzz` runs libFuzzer.
TEST_CASE("every parser accepts its seeds, and survives their mutations") {
  for (const FuzzTarget& target : fuzz_targets()) {
    CAPTURE(target.name);
    const std::vector<std::string> seeds = target.seeds();
    REQUIRE_FALSE(seeds.empty());
    for (const std::string& seed : seeds) CHECK_NOTHROW(target.parse(seed));

    std::mt19937_64 random{1};
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
      const std::string input = mutated(seeds[random() % seeds.size()], random);
      try {
        refused += target.run(input) ? 0 : 1;
      } catch (const std::exception& error) {
        FAIL(error.what() << " on: " << printable(input));
      }
    }
    CHECK(refused > 0);
  }
}
