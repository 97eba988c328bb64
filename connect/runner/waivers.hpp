#pragma once

#include <map>
#include <string>
#include <vector>

#include "connect/runner/traits.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

namespace retsim {

// Accepts one known finding, for a reason and for a time.
struct Waiver {
  std::string place;  // "waivers.yaml:4"
  Invariant invariant{};
  std::string cause;  // A finding's cause, or its defect's id.
  // A failure must have one of the values of each of these traits.
  std::map<std::string, std::vector<std::string>> where;
  std::optional<Loss> bounds;  // If there are any, a failure's loss must be known, and within.
  std::string reason;
  std::string last_day;  // "2027-03-01", in UTC.
  bool expired = false;
};

// `text` is the file's content. Throws Error.
std::vector<Waiver> read_waivers(const std::string& text, const std::string& file, Instant now);

// The waiver that covers one failure, an unexpired one if there is a choice. Null if none does.
const Waiver* waiver_for(const std::vector<Waiver>& waivers, const Violation& violation,
                         const Traits& traits);
// The cause under which those failures are reported, apart from others of their kind.
std::string cause_under(const Waiver& waiver);

// Marks the findings that are waived, and notes what is new, expired or no longer needed.
void apply_waivers(const std::vector<Waiver>& waivers, Result& result);

// Dates each finding's draft, two to three months from `now`.
void offer_waivers(Result& result, Instant now);
// The draft as an item of a waiver file's list. "" if the finding is waived, or has no date.
std::string ready_waiver(const Finding& finding);

}  // namespace retsim
