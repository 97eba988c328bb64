#pragma once

#include <optional>
#include <set>
#include <string>

#include "model/policies.hpp"
#include "model/vacuum/request.hpp"
#include "model/vacuum/statement.hpp"

// What a cleanup may and must do, stated afresh.
namespace retsim {

// No runner gives orphans less.
inline constexpr Duration least_grace = std::chrono::hours{24};

// The harmless ways in which a subject may differ.
struct VacuumSettings {
  Duration default_grace = std::chrono::days{3};
  bool spares_old_metadata = false;
  bool expiry_leaves_files = false;
  bool removes_hidden_files = false;
  bool has_command = true;
};

// What the request's texts mean. A generator knows, because it wrote them.
struct VacuumIntent {
  std::optional<VacuumStatement> statement;  // Absent if it breaks the grammar.
  HistoryPolicy history;
};

// For a request that no generator made. This trusts the model's two parsers.
VacuumIntent intent_of(const VacuumRequest& request);

bool is_replica_table(const TableMetadata& table);
// As the table's properties spell it: a full name, or one relative to the location.
std::string backup_folder(const TableMetadata& table);

struct HistoryTerms {
  Instant cutoff;
  Instant loose_cutoff;  // For snapshots on no branch.
  std::int64_t floor = 1;
  std::int64_t cap = 0;  // The job's `versions`, or 0.
  std::optional<std::int64_t> max_ref_age_ms;
  bool frees_files = true;
  std::int64_t spare = 0;  // Kept on each branch beyond its floor.

  // The job's second pass, which keeps only the newest `cap` snapshots of each branch.
  [[nodiscard]] HistoryTerms cap_pass(Instant now) const {
    return {.cutoff = now, .loose_cutoff = now, .floor = cap, .max_ref_age_ms = max_ref_age_ms};
  }
};

struct VacuumTerms {
  std::string forbidden;                 // If not empty, why the run must change nothing.
  bool may_refuse = false;               // The rules leave open whether it runs.
  std::optional<Instant> orphan_cutoff;  // Absent if the run leaves orphans alone.
  bool spares_old_metadata = false;
  bool may_remove_hidden = false;       // It need not.
  std::optional<HistoryTerms> history;  // Absent if it leaves snapshots alone.
};

VacuumTerms terms_of(const VacuumRequest& request, const VacuumIntent& intent,
                     const VacuumSettings& settings);

// Enough for Iceberg's own default age, and for the scheduled job's grace.
inline constexpr std::chrono::days caution_slack{4};
// Every cutoff earlier by the slack, and one snapshot more on each branch.
VacuumTerms with_slack(VacuumTerms terms);

struct KeptHistory {
  std::set<std::string> refs;
  std::set<std::string> snapshots;
  // Recent ancestors of an older snapshot, because a clock ran backwards. These may stay or go.
  std::set<std::string> optional;
};

// What the policy keeps. Everything else is due to go.
KeptHistory kept_history(const TableMetadata& table, Instant now, const VacuumTerms& terms);

}  // namespace retsim
