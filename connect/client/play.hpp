#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "connect/client/launcher.hpp"
#include "connect/client/race.hpp"
#include "connect/client/settings.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/picture.hpp"

namespace retsim::client {

// A point that a run reached.
struct Visit {
  Point point;
  int catalog_requests = 0;  // Up to and including it. No order of threads changes this.
  bool follows_commit = false;
};

struct Breach {
  Violation violation;
  std::size_t step = 0;  // In the trace.
  bool is_in_second_run = false;
};

struct Outcome {
  std::vector<Breach> breaches;  // The first of each kind.
  InvariantSet checked;
  std::set<std::string> hazards;  // The kinds of new ref that only the catalog could have saved.
  RaceLanes trace;
  std::vector<Visit> visits;     // Of the first run.
  std::vector<Point> unreached;  // Of the injections.
  // Why nothing can be concluded, or "". Further lines give the last request and the client's
  // output.
  std::string breakdown;
  bool failed_unprovoked = false;  // The breakdown is only that: other tables may still work.
  // A deadline or a signal ended a run. Its breaches are real, but it has checked nothing.
  bool is_cancelled = false;
  bool was_killed_while_retrying = false;
  std::uint64_t runs = 0;
  std::uint64_t requests = 0;
};

enum class Runs : std::uint8_t { one, as_needed };

// Runs the client against the race's injections. Then faults stop, and if work may be left, one
// more run must finish it. Throws SubjectFailure.
Outcome play(const Race& race, const Settings& settings, Launcher& launcher, Runs runs);

}  // namespace retsim::client
