#pragma once

#include "model/retention/rules.hpp"

// Each of these throws Error, with the reason, to refuse a policy.
namespace retsim {

// Every check that the rules make.
void admit(const RetentionRules& rules, const RetentionRequest& request);

void require_count_in_range(const RetentionPolicy& policy);
void require_sortable_pattern(const RetentionRequest& request);
void require_one_zone(const RetentionRequest& request);

}  // namespace retsim
