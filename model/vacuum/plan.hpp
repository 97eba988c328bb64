#pragma once

#include <string>
#include <vector>

#include "model/vacuum/rules.hpp"

namespace retsim {

enum class CutoffSource : std::uint8_t {
  iceberg_default,
  retain,
  older_than,
  history_policy,
  table_grace,
  job_grace,
};

// Where a cutoff comes from. Only a quirk makes Iceberg receive another than the one that was
// meant.
struct CutoffOrigin {
  CutoffSource source = CutoffSource::iceberg_default;
  Instant meant;
  Instant received;

  bool operator==(const CutoffOrigin&) const = default;
};

// One call of an Iceberg procedure, with all of its arguments worked out.
struct Phase {
  enum class Kind : std::uint8_t { remove_orphans, expire };

  Kind kind = Kind::expire;
  Instant now;
  Instant cutoff;  // Only what is older goes. It may precede year 1.
  CutoffOrigin origin;
  std::string refusal;  // If not empty, the run fails on reaching this phase.
  bool honours_backup = true;

  // Orphan removal.
  bool spares_old_metadata = false;

  // Expiry.
  Instant loose_cutoff;  // For snapshots on no branch.
  std::int64_t retain_last = 1;
  std::optional<std::int64_t> max_ref_age_ms;
  std::int64_t only_above = 0;  // It does nothing unless the table holds more snapshots than this.
  bool deletes_files = true;    // If not, they become orphans.

  bool operator==(const Phase&) const = default;
};

// The phases of a run, in order. Of the table it reads only the properties, and of the storage
// nothing. Throws Error if the run is refused.
std::vector<Phase> plan(const VacuumRules& rules, const VacuumRequest& request,
                        Derivation* derivation = nullptr);

// `count` times `unit`, and `now` less `age`. Both saturate, so that no count wraps around.
Duration times(std::int64_t count, Duration unit);
Instant earlier(Instant now, Duration age);

}  // namespace retsim
