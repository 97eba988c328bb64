#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/vacuum/plan.hpp"

namespace retsim {

enum class OrphanVerdict : std::uint8_t {
  keep_referenced,
  keep_other_spelling,
  keep_outside,
  keep_backup,
  keep_hidden,
  keep_old_metadata,
  keep_age_unknown,
  keep_too_young,
  keep_in_doubt,
  remove,
};

struct OrphanScan {
  std::vector<OrphanVerdict> verdicts;  // One for each listed file, in order.
  std::string doubt;                    // If not empty, why the run stops. No verdict is `remove`.
};

// `table` is the metadata as it was read, which may be older or newer than the listing.
OrphanScan scan_orphans(const VacuumRules& rules, const Phase& phase, const TableMetadata& table,
                        std::span<const ListedFile> listing, const Aliases& aliases = {});

}  // namespace retsim
