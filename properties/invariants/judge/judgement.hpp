#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/time/instant.hpp"
#include "properties/invariant.hpp"
#include "properties/invariants/judge/loss.hpp"

namespace retsim {

struct Violation {
  Invariant invariant{};
  // Which way it broke, from kinds_of(): "a ref was removed early". Where no quirk is to blame,
  // failures are grouped by this, and waivers name it.
  std::string kind;
  std::string what;             // This case's particulars, in one sentence.
  std::optional<Instant> row;   // When a row happened that retention lost, or kept too long.
  std::string_view assumption;  // One that the world broke first, or "".
  std::optional<Loss> loss;     // Over the whole case, if the check measures it.
};

struct Judgement {
  InvariantSet checked;  // Those that the replies really put to the test.
  std::vector<Violation> violations;
  std::vector<std::string_view> probes;  // Rare situations that the case reached.
};

// What safety rests on. scenarios/assumptions/ shows the loss without each.
namespace assumption {
inline constexpr std::string_view short_writes = "A write is shorter than the orphan grace.";
inline constexpr std::string_view short_reads =
    "A read ends before its snapshot expires, which can be as soon as it is no longer current.";
inline constexpr std::string_view bounded_skew = "Clock skew is bounded.";
inline constexpr std::string_view dead_jobs = "A job that timed out is dead.";
inline constexpr std::string_view one_zone =
    "Labels and wall-clock values were written in the policy's zone.";
inline constexpr std::string_view own_files = "No table refers to a file in another's location.";
inline constexpr std::string_view published_once = "A staged write is published only once.";
}  // namespace assumption

}  // namespace retsim
