#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/policies.hpp"
#include "properties/gate/case.hpp"

namespace retsim {

// The invariants that can be judged from cutoffs alone, and those that compare two runs.
InvariantSet cutoff_invariants();
InvariantSet retention_relations();

// Judges the cutoffs and the fate of each of the request's labels. It also asks the follow-up
// requests of the metamorphic relations of the invariants in `compared`.
CasePtr retention_case(RetentionRequest request, InvariantSet compared = InvariantSet::all());
// Judges an unzoned run in a UTC session against the rule from before policies had zones.
CasePtr unzoned_case(RetentionRequest request);
// Judges that SET POLICY stores the policy that was meant.
CasePtr set_policy_case(StoredRetention meant);

// Rare situations that the retention cases must reach.
std::vector<std::string_view> retention_probes();

// Labels to put in a table. They follow from the request alone, so a command that repeats the
// request repeats them too.

// Around the promise and now or, if the pattern does not sort, where it goes wrong.
std::vector<std::string> sample_labels(const RetentionRequest& run);
// Labels that sort no later than `year` but name no time, such as a thirteenth month.
std::vector<std::string> malformed_labels(const RetentionRequest& run, int year = 1965);

// How hard the request is to read: small counts, familiar zones and round, recent times score low.
std::uint64_t complexity(const RetentionRequest& run);
// Requests that differ in one way and score lower.
std::vector<RetentionRequest> simpler_requests(const RetentionRequest& run);

}  // namespace retsim
