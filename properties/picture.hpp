#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/time/zone.hpp"

// What a report needs in order to draw a case. Plain data: nothing here knows about pixels.
namespace retsim {

struct RetentionTimeline {
  enum class Fate : std::uint8_t { kept, dropped, dropped_early, kept_too_long };
  struct Partition {
    std::string name;
    Instant begin;  // Its first row.
    Instant end;    // Just past its last.
    Fate fate = Fate::kept;
  };

  std::string zone;
  Instant now;
  Instant promise;
  std::optional<Instant> cutoff;
  std::vector<Partition> partitions;    // Those near the promise, the cutoff and now, oldest first.
  std::chrono::seconds first_offset{};  // At the first partition.
  std::vector<OffsetChange> changes;    // From there on.
};

struct RaceLanes {
  struct Step {
    std::string actor;
    Instant at;
    std::string action;
    bool fault = false;
    bool losing = false;  // The step at which the invariant broke.
  };

  std::vector<Step> steps;  // In the order in which they ran.
  std::string zone;         // In which to show local times too, or "".
};

struct AnalyzerTimeline {
  enum class Kind : std::uint8_t { succeeded, failed, live, canceled, wait, timeout, breaker_open };
  struct Stretch {
    Kind kind = Kind::live;
    Instant begin;
    Instant end;  // Equal to `begin` for a moment.
    std::string label;
  };

  Instant now;
  std::vector<Stretch> stretches;
  std::string decision;
};

struct VacuumTimeline {
  enum class Fate : std::uint8_t { kept, removed, moved };
  // A snapshot, a file, or several files that share a fate.
  struct Item {
    std::string name;
    std::optional<Instant> at;  // When it was made, if that is known.
    Fate fate = Fate::kept;
    bool is_wrong = false;  // The rules give it another fate.
    std::string refs;       // "branch main, tag v1"
    std::string note;       // "needed by s1"
  };

  Instant now;
  std::optional<Instant> expiry_cutoff;
  std::optional<Instant> staged_cutoff;  // For snapshots on no branch, if it differs.
  std::optional<Instant> orphan_cutoff;
  std::vector<Item> snapshots;
  std::vector<Item> files;
};

// Programs that visit this must go on compiling, so a VacuumTimeline is kept beside it.
using Picture = std::variant<std::monostate, RetentionTimeline, RaceLanes, AnalyzerTimeline>;

}  // namespace retsim
