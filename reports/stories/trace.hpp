#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"
#include "sim/journal.hpp"

namespace retsim {

// The steps of a simulated world, told for a person.
class Trace {
 public:
  // Local times are shown in `zone` too.
  explicit Trace(const std::optional<Zone>& zone);

  void add(Instant at, const sim::Line& line);
  // The latest step broke the invariant. Only the first such step is marked.
  void mark(Instant at, Invariant invariant);
  [[nodiscard]] Witness witness(const Violation& violation) const;

  RaceLanes lanes;
  std::uint64_t steps_left_out = 0;  // Past the limit on its length.

 private:
  Zone zone_;
  std::map<Invariant, Instant> broken_at_;
  std::set<std::string> idle_lines_;  // Since something last changed.
};

}  // namespace retsim
