#include "base/parallel.hpp"

#include <atomic>
#include <latch>
#include <mutex>
#include <numeric>
#include <random>

#include "tests/support/catch.hpp"

using namespace retsim;

TEST_CASE("pieces cover every index once") {
  for (const std::size_t count : {0, 1, 63, 64, 65, 1000}) {
    std::vector<int> visits(count);
    parallel::for_each_piece(count, 64, [&](std::size_t first, std::size_t end) {
      for (std::size_t index = first; index < end; ++index) ++visits.at(index);
    });
    CHECK(visits == std::vector<int>(count, 1));
  }
}

TEST_CASE("items are used in order, however they were made") {
  std::vector<std::size_t> used;
  parallel::in_order(
      5000, [](std::size_t index) { return std::to_string(index); },
      [&](std::size_t /*index*/, const std::string& item) { used.push_back(std::stoul(item)); });
  std::vector<std::size_t> expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(used == expected);
}

TEST_CASE("a sort gives the same order on any number of cores") {
  std::vector<std::uint64_t> shuffled(20'001);
  std::ranges::generate(shuffled, std::mt19937_64{1});
  std::vector<std::uint64_t> expected = shuffled;
  std::ranges::sort(expected);
  for (const std::size_t cores : {1, 2, 3, 8}) {
    std::vector<std::uint64_t> items = shuffled;
    parallel::sort(std::span{items}, std::less{}, cores);
    CHECK(items == expected);
  }
}

TEST_CASE("a task's error reaches whoever waits") {
  const auto fail = [] { throw Error{"no good"}; };
  CHECK(test::error_of([&] { parallel::both([] {}, fail); }) == "no good");
  CHECK(test::error_of([&] { parallel::on_threads(3, fail); }) == "no good");
}

TEST_CASE("threads run at once, and a mutex gives them turns") {
  std::latch all_started{4};
  parallel::BriefMutex mutex;
  int total = 0;
  parallel::on_threads(4, [&] {
    all_started.arrive_and_wait();
    for (int turn = 0; turn < 1000; ++turn) {
      const std::scoped_lock lock{mutex};
      ++total;
    }
  });
  CHECK(total == 4000);
}

// Hidden. The release check requires ThreadSanitizer to report it.
TEST_CASE("a race between two tasks", "[.race]") {
  std::latch both_started{2};
  int unguarded = 0;
  parallel::on_threads(2, [&] {
    both_started.arrive_and_wait();
    ++unguarded;
  });
  CHECK(unguarded > 0);
}
