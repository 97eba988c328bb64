#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/derivation.hpp"
#include "properties/gate/case.hpp"
#include "properties/picture.hpp"

namespace retsim {

// One decision, derived step by step if the subject is a variant, and then judged.
struct Explanation {
  std::string outcome;  // The decision, in a sentence.
  std::string subject_flag;
  Derivation steps;
  Judgement judgement;
  Picture picture;
  std::optional<VacuumTimeline> vacuum;  // In place of the picture.
};

using Explain = std::function<Explanation(const Subject&)>;

// One case under one revision of OpenHouse, or under the reference.
struct RevisionAnswer {
  std::string name;
  std::optional<Explanation> explanation;
  std::string refusal;  // Why there is no explanation.
};
// Under each revision of the feature, oldest first, and then the reference. Throws Error if all of
// them refuse the case.
std::vector<RevisionAnswer> explain_revisions(std::string_view feature, const Explain& explain);

Explanation explain(const RetentionRequest& request, const Subject& subject);
// What the statement would store, beside the decision that the stored policy leads to.
Explanation explain(const SetPolicyRequest& statement, RetentionRequest request,
                    const Subject& subject);
// It sets the command beside the scheduled jobs.
Explanation explain_vacuum(const Subject& subject, const VacuumRequest& request);
Explanation explain_schedule(const Subject& subject, const ScheduleRequest& request,
                             const Zone& zone);

}  // namespace retsim
