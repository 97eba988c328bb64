#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/journal.hpp"

namespace retsim::sim {

// One run of an event of the timeline.
struct Occurrence {
  enum class Hour : std::uint8_t { plain, skipped, missed, repeated };

  Instant at;
  const Event* event = nullptr;
  Hour hour = Hour::plain;  // What a clock change did to its run time. A missed one does not run.
  bool is_last = false;
};

// In order of time, and at one instant in the order of the timeline.
std::vector<Occurrence> occurrences_of(const Scenario& scenario);

// Names the jobs that a scenario leaves unnamed: write-1, write-2, vacuum-1.
class JobNames {
 public:
  explicit JobNames(const Scenario& scenario);
  std::string next(const Event& event);

 private:
  std::set<std::string, std::less<>> taken_;
  std::map<std::string_view, std::uint64_t> counts_;
};

// How long the analyzer has, once faults stop, to get every opted-in table maintained again.
Duration recovery_time(const Rules& rules, const Scenario& scenario);

// Turns events into steps.
class Driver {
 public:
  Driver(World& world, JobNames names, const Rules& rules, Journal& journal)
      : world_(world), names_(std::move(names)), rules_(rules), journal_(journal) {}

  void perform(const Occurrence& occurrence);
  // Lifts the quotas and lets paused jobs finish. Maintenance then runs hourly until every table is
  // served or recovery_time() is up, and VACUUM runs once every grace has passed.
  void settle();

 private:
  void perform(const Event& event);
  void start(const Event& event);
  void work(const Event& event);
  void maintain(const Event& event);
  void resume(const Event& event);
  void run(std::size_t job, const Event& event, bool is_new);
  void note(std::string text);

  World& world_;
  JobNames names_;
  const Rules& rules_;
  Journal& journal_;
};

// Plays the whole timeline, and returns the world that it leaves. Throws Error if a table outgrows
// the simulator.
World replay(const Scenario& scenario, const Rules& rules, Journal& journal);

}  // namespace retsim::sim
