#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/subject.hpp"
#include "properties/invariant.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

namespace retsim {

// Where and when a case is set, if a zone plays a part in it.
struct Place {
  Zone zone;
  Instant at;
};

class Case;
using CasePtr = std::shared_ptr<const Case>;

// A few requests, and how to judge the replies. The requests are fixed before any is answered, so
// that they can be pipelined to an outside process.
class Case {
 public:
  virtual ~Case() = default;

  [[nodiscard]] virtual std::vector<Request> requests() const = 0;
  // Judges from what was deleted or scheduled, never by asking the model. Any reply may be Refused
  // or Unsupported. The replies to second_round(), if it was asked, follow the others.
  [[nodiscard]] virtual Judgement judge(std::span<const Reply> replies,
                                        const Rules& settings) const = 0;
  [[nodiscard]] virtual Witness witness(std::span<const Reply> replies, const Violation& violation,
                                        const Subject& subject) const = 0;
  // Slightly simpler cases, to try once the generator's own choices shrink no further.
  [[nodiscard]] virtual std::vector<CasePtr> simpler() const { return {}; }
  [[nodiscard]] virtual std::optional<Place> place() const { return {}; }
  // Requests that depend on the first replies, such as a run on the table that another left.
  [[nodiscard]] virtual std::vector<Request> second_round(
      std::span<const Reply> /*replies*/) const {
    return {};
  }
};

}  // namespace retsim
