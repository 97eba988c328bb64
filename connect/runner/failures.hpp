#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "connect/runner/waivers.hpp"
#include "connect/runner/zone_rules.hpp"
#include "properties/gate/counterexample.hpp"

namespace retsim {

// An outside process's failing cases. Its code cannot be taken apart as a variant's can, so their
// cause is the way in which an invariant broke, or the waiver that covers them.
class Failures {
 public:
  Failures(const std::vector<Waiver>& waivers, ZoneRuleCheck& zone_rules);
  Failures(const Failures&) = delete;

  // False, with nothing added, if the subject's other zone rules explain the violations.
  bool add(const std::shared_ptr<TriedCase>& tried);
  [[nodiscard]] bool empty() const { return findings_.empty(); }
  void shrink(Deadline end) { findings_.shrink(end); }
  void report(Result& result) const;

 private:
  using Cause = std::pair<Invariant, std::string>;

  struct Summary {
    WaiverDraft draft;  // Covers every failure with this cause.
    std::uint64_t failures = 0;
  };

  [[nodiscard]] Cause cause_of(const Violation& violation, const Traits& traits) const;
  Summary& summarise(const Violation& violation, const Traits& traits);
  Finding blame(const FailingCase& failing);

  const std::vector<Waiver>* waivers_;
  ZoneRuleCheck* zone_rules_;
  std::map<Cause, Summary> summaries_;
  Findings<FailingCase> findings_;
};

}  // namespace retsim
