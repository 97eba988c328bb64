#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

// All use of the thread pool. An exception thrown by a task reaches whoever waits for it.
namespace retsim::parallel {

using Work = std::function<void()>;
using IndexedWork = std::function<void(std::size_t index)>;

std::size_t core_count();

void for_each_index(std::size_t count, const IndexedWork& work);
// Cuts [0, count) into pieces of `size`, of which the last may be shorter.
void for_each_piece(std::size_t count, std::size_t size,
                    const std::function<void(std::size_t first, std::size_t end)>& work);
void both(const Work& one, const Work& other);
// Runs `work` once, and gives what it does in parallel that many threads.
void with_threads(std::size_t threads, const Work& work);
// Runs `work` once on each of that many threads, however many cores there are.
void on_threads(std::size_t threads, const Work& work);

// Calls `make` on all cores, and then `use` for one index at a time, in order. No more than
// `window` indexes are between the two at once.
void pipeline(std::size_t count, std::size_t window, const IndexedWork& make,
              const IndexedWork& use);

// Makes items on all cores and uses them in order, so that the result never depends on timing and
// only a few are in memory at once.
template <typename Make, typename Use>
void in_order(std::size_t count, Make make, Use use) {
  std::vector<decltype(make(count))> items(4 * core_count());
  pipeline(
      count, items.size(), [&](std::size_t index) { items[index % items.size()] = make(index); },
      [&](std::size_t index) { use(index, std::move(items[index % items.size()])); });
}

template <typename Item, typename Less>
void sort(std::span<Item> items, const Less& less, std::size_t cores = core_count()) {
  if (cores < 2 || items.size() < 4096) return std::sort(items.begin(), items.end(), less);
  const std::span<Item> left = items.first(items.size() / 2);
  const std::span<Item> right = items.subspan(left.size());
  both([&] { sort(left, less, cores / 2); }, [&] { sort(right, less, cores - cores / 2); });
  std::inplace_merge(items.data(), right.data(), items.data() + items.size(), less);
}

// Tasks that run in the background, and may add more. Call wait() before it is destroyed.
class Group {
 public:
  Group();
  ~Group();
  void run(Work work);
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Spins before it sleeps, for turns that take less time than waking does.
class BriefMutex {
 public:
  BriefMutex();
  ~BriefMutex();
  void lock();
  void unlock();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace retsim::parallel
