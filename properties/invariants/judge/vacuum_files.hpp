#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "properties/invariants/judge/vacuum_terms.hpp"

// The judge's own account of a table's files.
namespace retsim {

// One file, however the listing and the metadata spell it.
struct KnownFile {
  const ListedFile* listed = nullptr;
  std::vector<const Snapshot*> needed_by;
  bool tables_own = false;               // A metadata file, or the version hint.
  const Neighbour* neighbour = nullptr;  // Another table that needs it.
  bool inside = false;                   // Below the table's location.
  bool in_store = false;                 // Listed in the store that the location names.
  bool hidden = false;
  bool in_backup = false;
  bool marked = false;    // Retention marked its folder for the backup.
  bool doubtful = false;  // Its spellings do not prove that they name one file, or one store.

  [[nodiscard]] bool has_known_age() const {
    return listed != nullptr && listed->modified_at > Instant{};
  }
  [[nodiscard]] bool is_referenced() const {
    return tables_own || neighbour != nullptr || !needed_by.empty();
  }
  // Whether orphan removal may take it, and whether it must.
  [[nodiscard]] bool may_be_orphan(const VacuumTerms& terms) const;
  [[nodiscard]] bool is_due_orphan(const VacuumTerms& terms) const;
};

// What all the spellings of a file have in common: its path, resolved and unescaped.
std::string file_key(std::string_view spelling);

// By key. It points into the request.
using KnownFiles = std::map<std::string, KnownFile>;
KnownFiles known_files(const VacuumRequest& request);

}  // namespace retsim
