#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "properties/proof/claims.hpp"
#include "properties/result.hpp"

namespace retsim::proof {

// One claim about one rule on one layout.
struct Attempt {
  enum class Outcome : std::uint8_t {
    proved,
    refuted,
    refuted_in_invented_zone,
    unconfirmed,  // The solver cannot rule a failure out, but no replay has shown one.
    vacuous,
    gave_up,
    interrupted,
    skipped,  // After an earlier goal failed.
  };

  Outcome outcome = Outcome::gave_up;
  std::optional<Finding> finding;
  std::string invented;              // As Counterexample::in_invented_zone.
  std::int64_t candidate_count = 0;  // If unconfirmed, the count in the solver's last example.
  // Of the rule's code, where they were checked.
  std::uint64_t paths = 0;
  std::uint64_t deleting_paths = 0;
};

struct Goal {
  const Rule* rule;
  RetentionLayout layout;
  const Claim* claim;
  // Each path through the rule must be able to delete a row, unless it reaches back to year 1.
  bool checks_paths = false;
  // Real zones are searched even if the solver proves the claim.
  bool always_searches = false;
  // Its failure skips later goals: see attempt_goals().
  bool fails_fast = false;
};

Attempt attempt(const Goal& goal, const symbolic::SolverOptions& options);

}  // namespace retsim::proof
