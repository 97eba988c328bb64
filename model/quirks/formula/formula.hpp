#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/retention/layout.hpp"
#include "model/variant.hpp"

namespace retsim {

// A retention rule on one line, such as `trunc(day, local(now)) - n * 1d`. It gives the clock
// reading below which stored values go. docs/proof.md has the grammar.
struct Formula {
  enum class Operation : std::uint8_t { local, utc, settled, instant, trunc, add };

  // Each function takes one time, so a formula is a chain of steps that starts at `now`.
  struct Step {
    Operation operation{};
    Unit unit{};
    // An addition moves by `per_count * n + constant` units.
    std::int64_t per_count = 0;
    std::int64_t constant = 0;
    bool gives_instant = false;
  };

  std::string text;
  std::vector<Step> steps;
};

// Throws Error, with the character at which it goes wrong and the remedy.
Formula parse_formula(std::string_view text);

// An instant goes from step to step as its reading in UTC.
WallClock after_step(const Formula::Step& step, WallClock value, const RetentionRequest& request);
WallClock cutoff_of(const Formula& formula, const RetentionRequest& request);

// The reference, with the formula as the cutoff of one layout.
Variant formula_variant(const Formula& formula, const RetentionLayout& layout);

}  // namespace retsim
