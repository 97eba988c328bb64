#pragma once

#include "model/subject.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/result.hpp"

// A failing case of retention, told for a person. The caller fills in the witness's size.
namespace retsim {

// "retsim explain retention ...", for the subject that `subject_flag` selects.
std::string explain_command(const RetentionRequest& run, const std::string& subject_flag);

Witness witness_of(const RetentionRequest& run, const RetentionReply& reply,
                   const Violation& violation, const Subject& subject);
// `meant` is a run under the policy that the statement was meant to set.
Witness witness_of(const SetPolicyRequest& statement, const SetPolicyReply& reply,
                   const RetentionRequest& meant, const Violation& violation,
                   const Subject& subject);

}  // namespace retsim
