#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/derivation.hpp"
#include "model/retention/request.hpp"

namespace retsim {

// A cutoff, or why there is none.
struct Cutoff {
  std::optional<ColumnValue> value;
  std::string failure;
  std::optional<Instant> promise;
};

enum class LabelVerdict : std::uint8_t { keep_recent, keep_malformed, drop };

// The stages of retention. The defaults are the reference's; a quirk replaces one.
struct RetentionRules {
  RetentionRules();

  // Each throws Error to refuse the policy.
  std::function<void(const RetentionRequest&)> admit_pattern;
  std::function<void(const RetentionRequest&)> admit_zone;
  std::function<Cutoff(const RetentionRequest&, Derivation*)> delete_cutoff;
  std::function<Cutoff(const RetentionRequest&, const Cutoff& deleted, Derivation*)> backup_cutoff;
  std::function<LabelVerdict(const Pattern&, std::string_view label, std::string_view cutoff)>
      judge_label;
  // What SET POLICY stores for the pattern that it was given.
  std::function<std::string(const std::string& pattern, bool with_zone)> store_pattern;
  // Whether the delete takes the NULL partition with it.
  std::function<bool(const RetentionRequest&, const RetentionReply&)> drops_null;
};

// Both throw Error if the policy is refused.
RetentionReply decide(const RetentionRules& rules, const RetentionRequest& request,
                      Derivation* derivation = nullptr);
SetPolicyReply decide(const RetentionRules& rules, const SetPolicyRequest& request);

}  // namespace retsim
