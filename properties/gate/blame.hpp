#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/deadline.hpp"
#include "model/variant.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

namespace retsim {

// A variant under test, and the means to find which of its quirks causes a failure.
class Blame {
 public:
  // Runs the failing case on another variant.
  using Fails = std::function<bool(const Variant&)>;

  // With `sought`, the only question is whether that invariant breaks: a task may then stop at its
  // first violation, and need not blame or shrink it. At `deadline`, a task returns what it has.
  explicit Blame(Variant variant, std::optional<Invariant> sought = {},
                 Deadline deadline = Deadline::max());

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] std::optional<Invariant> sought() const { return sought_; }
  [[nodiscard]] Deadline get_deadline() const { return deadline_; }

  // A finding that names the quirk to blame and its revision, or the violation's kind if the case
  // fails without any quirk too. With `feature`, only that feature's quirks are suspected.
  [[nodiscard]] Finding cause_of(const Violation& violation, const Fails& fails,
                                 std::string_view feature = {}) const;

 private:
  struct Suspect {
    const Quirk* quirk;
    std::string_view feature;
    Variant alone;
    Variant without;
    Variant with_masked;  // With no other quirks than the masked ones.
  };

  static const Quirk* culprit_among(const std::vector<Suspect>& suspects, Invariant invariant,
                                    const Fails& fails, std::string_view feature);
  [[nodiscard]] const Quirk* culprit(Invariant invariant, const Fails& fails,
                                     std::string_view feature) const;

  Variant variant_;
  Variant without_quirks_;
  std::optional<Invariant> sought_;
  Deadline deadline_;
  std::vector<Suspect> suspects_;
  // Their own witnesses do no such harm under this variant, so they are blamed only if no other is.
  std::vector<Suspect> masked_;
  Variant only_masked_;
};

}  // namespace retsim
