#pragma once

#include <array>
#include <cstdint>

#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

namespace retsim {

// Adds one case to the result's counts of cases and probes.
inline void count(const Judgement& judgement, Result& result) {
  judgement.checked.for_each([&](Invariant invariant) { ++result.cases[invariant]; });
  for (const std::string_view probe : judgement.probes) ++result.probes[std::string{probe}];
}

// The counts of cases alone, kept apart from a result where there are millions.
class CaseCounts {
 public:
  void add(const InvariantSet& tested) {
    tested.for_each([&](Invariant invariant) { ++counts_[static_cast<std::size_t>(invariant)]; });
  }
  void add(const CaseCounts& other) {
    for (std::size_t index = 0; index < invariant_count; ++index)
      counts_[index] += other.counts_[index];
  }
  void add_to(Result& result) const {
    for (std::size_t index = 0; index < invariant_count; ++index) {
      if (counts_[index] > 0) result.cases[static_cast<Invariant>(index)] += counts_[index];
    }
  }

 private:
  std::array<std::uint64_t, invariant_count> counts_{};
};

}  // namespace retsim
