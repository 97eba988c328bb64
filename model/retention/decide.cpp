// Retention: which partitions a policy deletes at one moment. cutoff.cpp has the arithmetic.

#include <algorithm>

#include "model/retention/cutoff.hpp"
#include "model/retention/layout.hpp"
#include "model/retention/rules.hpp"
#include "model/retention/set_policy.hpp"
#include "model/retention/validator.hpp"
#include "model/retention/wording.hpp"

namespace retsim {

RetentionReply decide(const RetentionRules& rules, const RetentionRequest& request,
                      Derivation* derivation) {
  admit(rules, request);
  Cutoff deleted = rules.delete_cutoff(request, derivation);
  Cutoff backed_up = rules.backup_cutoff(request, deleted, derivation);
  RetentionReply reply{
      .promise = deleted.promise,
      .delete_before = std::move(deleted.value),
      .backup_before = std::move(backed_up.value),
      .failure = std::move(deleted.failure.empty() ? backed_up.failure : deleted.failure)};
  if (request.column.kind == ColumnKind::label && reply.delete_before) {
    const auto& cutoff = std::get<std::string>(*reply.delete_before);
    for (const std::string& label : request.labels) {
      const LabelVerdict verdict = rules.judge_label(request.column.pattern, label, cutoff);
      if (verdict == LabelVerdict::drop) reply.dropped.push_back(label);
      if (verdict == LabelVerdict::keep_malformed) reply.malformed.push_back(label);
    }
  }
  if (request.has_null_partition) {
    reply.drops_null = reply.delete_before && rules.drops_null(request, reply);
  }
  return reply;
}

SetPolicyReply decide(const RetentionRules& rules, const SetPolicyRequest& request) {
  StoredRetention stored = parse_set_policy(request.statement);
  admit(rules, {.policy = stored.policy, .column = column_of(stored, ColumnKind::instant)});
  if (stored.labels) {
    stored.labels->pattern =
        rules.store_pattern(stored.labels->pattern, stored.policy.zone.has_value());
  }
  return {write_policies(stored, {})};
}

// The reference's stages.
namespace {

Cutoff reference_cutoff(const RetentionRequest& request, Derivation* derivation) {
  const Instant promise = promise_of(request);
  const WallClock cutoff = cutoff_of(request, promise);
  if (derivation != nullptr) explain_cutoff(request, promise, *derivation);
  return {.value = column_value(request, cutoff), .promise = promise};
}

// The backup covers exactly what is deleted.
Cutoff same_cutoff(const RetentionRequest& /*request*/, const Cutoff& deleted,
                   Derivation* /*derivation*/) {
  return deleted;
}

// Text order is time order only among labels that parse.
LabelVerdict compare_if_well_formed(const Pattern& pattern, std::string_view label,
                                    std::string_view cutoff) {
  if (pattern.disorder().empty() && !pattern.parse(label)) return LabelVerdict::keep_malformed;
  return label < cutoff ? LabelVerdict::drop : LabelVerdict::keep_recent;
}

}  // namespace

RetentionRules::RetentionRules()
    : admit_pattern(require_sortable_pattern),
      admit_zone(require_one_zone),
      delete_cutoff(reference_cutoff),
      backup_cutoff(same_cutoff),
      judge_label(compare_if_well_formed),
      store_pattern([](const std::string& pattern, bool /*with_zone*/) { return pattern; }),
      drops_null([](const RetentionRequest&, const RetentionReply&) { return false; }) {}

}  // namespace retsim
