#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/vacuum/decide.hpp"

// A run of VACUUM in words. Nothing here decides anything.
namespace retsim {

// local_and_utc(), or words for a cutoff outside the years 1 to 9999.
std::string cutoff_text(Instant cutoff, const Zone& zone = {});
// "it is the head of branch 'audit'"
std::string reason_of(const SnapshotFate& fate);
// "it is outside the table's location"
std::string_view reason_of(OrphanVerdict verdict);

// For each snapshot that a ref points at: "branch main, tag v1 (removed)".
std::map<std::string, std::string> refs_by_snapshot(const TableMetadata& table,
                                                    const std::set<std::string>& removed);

// Adds each phase's cutoff, and where it comes from.
void explain_plan(const VacuumRequest& request, const std::vector<Phase>& phases,
                  Derivation& steps);
// Adds what became of each ref, snapshot and file.
void explain_outcome(const VacuumRequest& request, const VacuumOutcome& outcome, Derivation& steps);

// Why a run is refused, or stops.
namespace refusal {

inline constexpr const char* no_command =
    "This revision has no VACUUM statement. Use the runner expiry-job or orphan-job.";
inline constexpr const char* replica = "The expiry job skips a replica table.";
inline constexpr const char* retain_last_too_small = "retain_last must be at least 1.";
inline constexpr const char* no_location =
    "The table has no location, so no file is known to be in it.";
inline constexpr const char* out_of_quota =
    "The table is out of quota, so expiry cannot commit. Free some space.";
std::string not_openhouse();
std::string not_opted_in();
std::string job_disabled(std::string_view key);
std::string gc_disabled();
std::string grace_too_short(Instant cutoff);
std::string not_a_number(std::string_view key, std::string_view value);
std::string duplicate_id(std::string_view id);
std::string dangling_branch(std::string_view name, std::string_view snapshot);
std::string own_ancestor(std::string_view id);
std::string unreadable(const Snapshot& snapshot);
std::string shared_location(const TableMetadata& table);
std::string other_store(std::string_view referenced, std::string_view listed);

}  // namespace refusal
}  // namespace retsim
