#pragma once

#include <functional>
#include <string>
#include <vector>

#include "connect/runner/campaign.hpp"
#include "connect/runner/waivers.hpp"
#include "properties/gate/gate.hpp"

namespace retsim {

// Starts the assumption that states one of an adapter's settings.
inline constexpr std::string_view declared_setting_lead = "The adapter is meant to have ";

// A subject, and what it says of itself.
struct SubjectInfo {
  const Subject* subject = nullptr;
  std::vector<std::string> operations;
  std::string tzdata;  // "" if it did not say.
};

// Judges an outside process by the invariants, on whatever it offers, and adds what is found to
// `result`, whose `run` the caller fills in. If this throws SubjectFailure or WaitCancelled,
// `result` holds what was found till then. Failures that a waiver covers get findings of their own,
// for apply_waivers() to mark.
void verify_external(const SubjectInfo& info, const GateOptions& options, TimeBudget budget,
                     const std::vector<Waiver>& waivers, Result& result);

// Leaves no verdict, because a subject that broke down is not to be believed. Findings become
// notes.
void abandon(Result& result, const std::string& why);

}  // namespace retsim
