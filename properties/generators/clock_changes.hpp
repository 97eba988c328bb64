#pragma once

#include <vector>

#include "model/retention/request.hpp"

// The offset changes of the zone database, from the start of 1970 to the end of 2100.
namespace retsim {

inline constexpr Instant sweep_begin{};
inline constexpr Instant sweep_end{std::chrono::seconds{4'133'980'800}};

// Zones that most readers know, the best known first.
const std::vector<Zone>& familiar_zones();

// One zone for each distinct history since 1968, under its best-known name, familiar ones first.
// The two years before 1970 are as far back as a swept cutoff reaches.
const std::vector<Zone>& distinct_zones();

std::span<const OffsetChange> swept_changes(const Zone& zone);

struct ZoneChange {
  Zone zone;
  OffsetChange change;
};

// One change of each shape: its offsets, its local time, its place in the month, and whether it
// falls after 2037, where zone files end. The most unusual kinds come first.
const std::vector<ZoneChange>& distinct_changes();

// A cutoff is a step function of time: it can move only where the policy zone's clock starts a new
// period or jumps, and so can the promise. Checking both sides of each step covers every instant.

// Both sides of every step from `begin` to `end`, in order.
std::vector<Instant> steps_between(const RetentionRequest& run, Instant begin, Instant end);

// The same from just before to just after the run crosses `change`, then where the cutoff does.
std::vector<Instant> steps_around(const RetentionRequest& run, const OffsetChange& change);

}  // namespace retsim
