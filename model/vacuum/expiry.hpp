#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/vacuum/plan.hpp"

namespace retsim {

// A loose snapshot is one that is on no branch, such as a staged write.
enum class SnapshotVerdict : std::uint8_t {
  keep_untouched,     // The phase did not run.
  keep_head,          // A branch points at it.
  keep_tagged,        // A tag points at it.
  keep_recent,        // On a branch, and not older than that branch's cutoff.
  keep_newest,        // Older, but among the snapshots that a branch keeps at any age.
  keep_loose_recent,  // On no branch, and not older than the cutoff.
  expire_on_branch,
  expire_out_of_order,  // Recent, but a later commit on its branch is old enough to expire.
  expire_loose,
};

struct SnapshotFate {
  SnapshotVerdict verdict = SnapshotVerdict::keep_untouched;
  std::string ref;                 // The branch or tag that decided it, if one did.
  std::int64_t min_snapshots = 1;  // How many that branch keeps at any age.

  [[nodiscard]] bool expires() const { return verdict >= SnapshotVerdict::expire_on_branch; }
};

struct Expiry {
  std::vector<SnapshotFate> snapshots;  // One for each of the table's, in its order.
  std::vector<std::string> removed_refs;

  // How many snapshots and refs go. With none there is no commit, so no quota is needed.
  [[nodiscard]] std::size_t removals() const;
};

// Iceberg's choice of refs and snapshots. It reads no file. `before` is an earlier pass over the
// same metadata, whose removals stand. Throws Error for metadata that Iceberg would not load.
Expiry expire(const Phase& phase, const TableMetadata& table, const Expiry& before = {});
// The commit.
void remove_expired(const Expiry& expiry, TableMetadata& table);

// What the expired snapshots need and no remaining one does, each once, as views into `table`:
// the metadata before the commit. Throws Error if a remaining snapshot cannot be read.
std::vector<std::string_view> files_freed(const VacuumRules& rules, const TableMetadata& table,
                                          const Expiry& expiry);
// Those of `files` that neither the `remaining` snapshots nor the table itself need, sorted.
std::vector<std::string_view> files_not_needed(const VacuumRules& rules,
                                               std::vector<std::string_view> files,
                                               const TableMetadata& table,
                                               const std::vector<bool>& remaining);

}  // namespace retsim
