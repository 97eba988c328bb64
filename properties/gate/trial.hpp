#pragma once

#include <vector>

#include "properties/gate/case.hpp"

namespace retsim {

// A case put to a subject and judged.
struct Trial {
  std::vector<Reply> replies;
  Judgement judgement;

  // The first violation of the invariant, or null.
  [[nodiscard]] const Violation* broke(Invariant invariant) const;
};

Trial try_case(const Case& one, const Subject& subject);
// The same for several, whose requests are asked together so that they can be pipelined.
std::vector<Trial> try_cases(const std::vector<const Case*>& cases, const Subject& subject);

// Throws SubjectFailure if the request is not offered.
void require_support(const Reply& reply);
// The same, and throws Error if it was refused.
void require_answer(const Reply& reply);

}  // namespace retsim
