#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/mutex.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#ifdef RETSIM_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace retsim::parallel {
namespace {

// ThreadSanitizer cannot see inside a packaged oneTBB. So this file is built without it, and tells
// it of each ordering that the pool promises, and of no other: two tasks still race.
struct Ordering {
#ifdef RETSIM_THREAD_SANITIZER
  void before() { __tsan_release(this); }
  void after() { __tsan_acquire(this); }
#else
  void before() {}
  void after() {}
#endif
  char address_of_its_own = 0;
};

// Its lifetime comes after one ordering and before another, even if an exception ends it.
class Between {
 public:
  Between(Ordering& start, Ordering& end) : end_(end) { start.after(); }
  ~Between() { end_.before(); }

 private:
  Ordering& end_;
};

// Tasks start after this is made, and end before it is destroyed.
struct ForkAndJoin {
  ForkAndJoin() { fork.before(); }
  ~ForkAndJoin() { join.after(); }

  Ordering fork, join;
};

}  // namespace

std::size_t core_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void for_each_index(std::size_t count, const IndexedWork& work) {
  ForkAndJoin tasks;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    const Between task{tasks.fork, tasks.join};
    work(index);
  });
}

void for_each_piece(std::size_t count, std::size_t size,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  for_each_index((count + size - 1) / size, [&](std::size_t piece) {
    work(piece * size, std::min(count, (piece + 1) * size));
  });
}

void both(const Work& one, const Work& other) {
  for_each_index(2, [&](std::size_t index) { index == 0 ? one() : other(); });
}

void with_threads(std::size_t threads, const Work& work) {
  const tbb::global_control limit{tbb::global_control::max_allowed_parallelism, threads};
  tbb::task_arena{static_cast<int>(threads)}.execute(work);
}

void on_threads(std::size_t threads, const Work& work) {
  with_threads(threads, [&] {
    Group group;
    for (std::size_t thread = 0; thread < threads; ++thread) group.run(work);
    group.wait();
  });
}

void pipeline(std::size_t count, std::size_t window, const IndexedWork& make,
              const IndexedWork& use) {
  std::vector<Ordering> slots(window);
  Ordering turns;
  ForkAndJoin tasks;
  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next++;
  };
  const auto make_one = [&](std::size_t index) {
    const Between task{tasks.fork, tasks.join};
    const Between slot{slots[index % window], slots[index % window]};
    make(index);
    return index;
  };
  const auto use_one = [&](std::size_t index) {
    const Between task{tasks.fork, tasks.join};
    const Between slot{slots[index % window], slots[index % window]};
    const Between turn{turns, turns};
    use(index);
  };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(window,
                         tbb::make_filter<void, std::size_t>(Mode::serial_in_order, take) &
                             tbb::make_filter<std::size_t, std::size_t>(Mode::parallel, make_one) &
                             tbb::make_filter<std::size_t, void>(Mode::serial_in_order, use_one));
}

struct Group::State {
  ForkAndJoin tasks;
  tbb::task_group group;  // Last, because its destructor waits for what an exception left running.
};

Group::Group() : state_(std::make_unique<State>()) {}
Group::~Group() = default;

void Group::run(Work work) {
  ForkAndJoin& tasks = state_->tasks;
  tasks.fork.before();
  state_->group.run([&tasks, work = std::move(work)] {
    const Between task{tasks.fork, tasks.join};
    work();
  });
}

void Group::wait() {
  state_->group.wait();
  state_->tasks.join.after();
}

struct BriefMutex::State {
  tbb::mutex mutex;
  Ordering turns;
};

BriefMutex::BriefMutex() : state_(std::make_unique<State>()) {}
BriefMutex::~BriefMutex() = default;

void BriefMutex::lock() {
  state_->mutex.lock();
  state_->turns.after();
}

void BriefMutex::unlock() {
  state_->turns.before();
  state_->mutex.unlock();
}

}  // namespace retsim::parallel
