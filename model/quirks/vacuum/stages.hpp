#pragma once

#include "model/rules.hpp"

// What each VACUUM quirk does to the rules. catalogue.cpp names and describes them.
namespace retsim::vacuum_quirks {

void fall_back_cutoff_shift(Rules& rules);
void huge_retain_flips_era(Rules& rules);
void cutoff_read_as_utc(Rules& rules);
void versions_only_zero_age(Rules& rules);
void history_policy_ignored(Rules& rules);
void one_day_ttl_ignored(Rules& rules);
void replica_grace_ignored(Rules& rules);

void opt_in_key_reserved(Rules& rules);
void no_opt_in_gate(Rules& rules);
void late_refusal(Rules& rules);
void expiry_before_orphans(Rules& rules);

void backup_bypassed(Rules& rules);
void unknown_age_is_old(Rules& rules);
void shared_location_ignored(Rules& rules);
void location_is_a_prefix(Rules& rules);
void escaped_path_unmatched(Rules& rules);
void aliases_ignored(Rules& rules);
void mismatch_deleted(Rules& rules);
void expiry_compares_text(Rules& rules);
void unread_means_unreferenced(Rules& rules);

void stale_expiry_retried(Rules& rules);
void cleanup_after_unknown_commit(Rules& rules);
void unknown_commit_retried(Rules& rules);
void compaction_unvalidated(Rules& rules);

void cleanup_ignores_failed_read(Rules& rules);
void catalog_drops_new_ref(Rules& rules);
void expiry_asserts_nothing(Rules& rules);
void publish_asserts_only_main(Rules& rules);

}  // namespace retsim::vacuum_quirks
