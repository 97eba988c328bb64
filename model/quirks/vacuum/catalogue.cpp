#include "model/quirks/quirk.hpp"
#include "model/quirks/vacuum/stages.hpp"

namespace retsim {
namespace {

using namespace vacuum_quirks;
using Names = std::vector<std::string_view>;

std::vector<Quirk> quirks() {
  return {
      {"backup-bypassed", "V3",
       "Only the orphan job moves marked files to the backup; VACUUM deletes them.",
       "backup-covers-delete", false, backup_bypassed},
      {"replica-grace-ignored", "V4",
       "A replica's files do not get the 3 days that the job gives them to be committed.",
       "history-kept", false, replica_grace_ignored},
      {"fall-back-cutoff-shift", "V5",
       "The cutoff is passed as a local time, so in a repeated hour it moves an hour back.",
       "session-zone-independent", false, fall_back_cutoff_shift},
      {"versions-only-zero-age", "V6",
       "A policy that sets only a count of versions has an age of 0, so a staged snapshot expires "
       "at once.",
       "history-kept", false, versions_only_zero_age},
      {"huge-retain-flips-era", "V9",
       "A cutoff before year 1 is printed without 'BC', and so can land in the future.",
       "history-kept", false, huge_retain_flips_era},
      {"opt-in-key-reserved", "V10",
       "The opt-in property is in a namespace that the service lets no client set.",
       "garbage-collected", false, opt_in_key_reserved},
      {"late-refusal", "", "Expiry's arguments are checked only after orphans have been deleted.",
       "gated", false, late_refusal},
      {"unknown-age-is-old", "", "A file with no modification time counts as written in 1970.",
       "history-kept", false, unknown_age_is_old},
      {"shared-location-ignored", "",
       "Another table's files in the same location count as orphans.", "snapshots-readable", false,
       shared_location_ignored},
      {"escaped-path-unmatched", "",
       "A file that the metadata and the listing escape differently counts as an orphan.",
       "snapshots-readable", false, escaped_path_unmatched},
      {"aliases-ignored", "",
       "Two names for one store cannot be declared equal, so orphan removal fails at every run.",
       "garbage-collected", false, aliases_ignored},
      {"expiry-compares-text", "",
       "Expiry deletes a live file if an expired snapshot spells its path another way.",
       "snapshots-readable", false, expiry_compares_text},

      // Earlier revisions.
      {"expiry-before-orphans", "", "Expiry runs first, so a table out of quota frees nothing.",
       "frees-space-out-of-quota", false, expiry_before_orphans},
      {"no-opt-in-gate", "", "VACUUM runs on a table that has not opted in.", "gated", false,
       no_opt_in_gate},
      {"history-policy-ignored", "",
       "Without RETAIN, Iceberg's defaults replace the history policy.", "history-kept", false,
       history_policy_ignored},
      {"one-day-ttl-ignored", "", "Without RETAIN, orphans get Iceberg's 3 days whatever is set.",
       "garbage-collected", false, one_day_ttl_ignored},

      // In no revision of OpenHouse: mistakes that such systems are prone to.
      {"cutoff-read-as-utc", "", "A cutoff is printed in the session's zone and read back as UTC.",
       "session-zone-independent", false, cutoff_read_as_utc},
      {"mismatch-deleted", "", "A live file listed under another authority counts as an orphan.",
       "snapshots-readable", false, mismatch_deleted},
      {"location-is-a-prefix", "", "The table at db/t also cleans up db/t2.", "history-kept", false,
       location_is_a_prefix},
      {"unread-means-unreferenced", "",
       "A snapshot that cannot be read counts as needing no files.", "snapshots-readable", false,
       unread_means_unreferenced},
      {"stale-expiry-retried", "",
       "After a conflict, expiry commits its old choice, though a new ref may need it.",
       "snapshots-readable", true, stale_expiry_retried},
      {"cleanup-after-unknown-commit", "",
       "A writer whose commit timed out deletes its files, though the commit may have landed.",
       "snapshots-readable", true, cleanup_after_unknown_commit},
      {"unknown-commit-retried", "",
       "A writer whose commit timed out commits again, though the first may have landed.",
       "commits-kept", true, unknown_commit_retried},
      {"compaction-unvalidated", "",
       "Compaction commits though its files have left the table, so dropped rows come back.",
       "commits-kept", true, compaction_unvalidated},

      // In no revision of OpenHouse: what Iceberg's own clients and REST catalog do.
      {"cleanup-ignores-failed-read", "W1",
       "After its commit, expiry deletes the files of a live snapshot that it fails to read.",
       "snapshots-readable", true, cleanup_ignores_failed_read},
      {"catalog-drops-new-ref", "W2",
       "A REST catalog removes a snapshot that has just been tagged, and the tag with it.",
       "commits-kept", true, catalog_drops_new_ref},
      {"expiry-asserts-nothing", "W3",
       "Expiry asserts no ref to a REST catalog, so after a rollback it removes the main branch.",
       "commits-kept", true, expiry_asserts_nothing},
      {"publish-asserts-only-main", "",
       "Through a REST catalog, a staged write is published after expiry has removed it.",
       "snapshots-readable", true, publish_asserts_only_main},
  };
}

std::vector<Setting> settings() {
  return {
      {"seven-day-grace", "VACUUM gives orphans the scheduled job's 7 days by default, not 3.",
       [](Rules& rules) { rules.vacuum.default_grace = std::chrono::days{7}; }},
      {"old-metadata-spared", "VACUUM leaves old metadata files alone, as the scheduled job does.",
       [](Rules& rules) { rules.vacuum.spares_old_metadata = true; }},
      {"no-vacuum-statement", "There is no VACUUM statement, only the scheduled jobs.",
       [](Rules& rules) { rules.vacuum.has_command = false; }},
  };
}

// Iceberg's own procedures have these, so every revision does.
Names iceberg_and(std::initializer_list<Names> groups) {
  Names names{"unknown-age-is-old", "shared-location-ignored", "escaped-path-unmatched",
              "aliases-ignored"};
  for (const Names& group : groups) names.insert(names.end(), group.begin(), group.end());
  return names;
}

std::vector<Revision> revisions() {
  const Names command{"backup-bypassed",       "replica-grace-ignored", "fall-back-cutoff-shift",
                      "huge-retain-flips-era", "late-refusal",          "expiry-compares-text"};
  const Names no_policy{"history-policy-ignored", "one-day-ttl-ignored"};
  constexpr std::string_view in_review = "linkedin/openhouse pull request 661";
  return {
      {.name = "jobs-only",
       .origin = "linkedin/openhouse",
       .settings = {"no-vacuum-statement"},
       .quirks = iceberg_and({}),
       .commit = "47690701",
       .change = "There is no VACUUM. Scheduled jobs expire snapshots and remove orphans.",
       .is_merged = true},
      {.name = "vacuum-expire-first",
       .origin = in_review,
       .quirks = iceberg_and({command, no_policy, {"no-opt-in-gate", "expiry-before-orphans"}}),
       .commit = "40ad62b4",
       .change = "VACUUM arrives. It expires snapshots, and then removes orphans."},
      {.name = "vacuum-orphans-first",
       .origin = in_review,
       .quirks = iceberg_and({command, no_policy, {"no-opt-in-gate"}}),
       .commit = "84bb6097",
       .change = "Orphans are removed first."},
      {.name = "vacuum-opt-in",
       .origin = in_review,
       .quirks = iceberg_and({command, no_policy, {"opt-in-key-reserved"}}),
       .commit = "f3d7f07d",
       .change = "A table must opt in."},
      {.name = "vacuum-policy-cutoffs",
       .origin = in_review,
       .quirks = iceberg_and({command, {"versions-only-zero-age", "opt-in-key-reserved"}}),
       .commit = "153fc943",
       .change = "Without RETAIN, the cutoffs come from the table's properties."},
  };
}

}  // namespace

const Catalogue& vacuum_catalogue() {
  static const Catalogue catalogue{"vacuum", quirks(), settings(), revisions()};
  return catalogue;
}

}  // namespace retsim
