#include "model/vacuum/orphans.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/vacuum/backup.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

// Hadoop's convention, except for the folders of a partition field whose own name looks hidden.
bool is_hidden(std::string_view relative, const std::vector<std::string>& partition_fields) {
  return std::ranges::any_of(split(relative, '/'), [&](std::string_view name) {
    return (name.starts_with('_') || name.starts_with('.')) &&
           std::ranges::none_of(partition_fields, [&](const std::string& field) {
             return name.starts_with(field + "=");
           });
  });
}

std::vector<std::string_view> referenced_files(const VacuumRules& rules, const TableMetadata& table,
                                               std::string_view version_hint) {
  std::vector<bool> counted;
  counted.reserve(table.snapshots.size());
  for (const Snapshot& snapshot : table.snapshots) {
    counted.push_back(rules.read(snapshot) != Reading::skipped);
  }
  std::vector<std::string_view> files = files_of(table, counted);
  files.insert(files.end(), table.metadata_files.begin(), table.metadata_files.end());
  files.push_back(version_hint);
  return files;
}

// Why no file of the table can be proved an orphan, or "".
std::string doubt_about(const VacuumRules& rules, const TableMetadata& table) {
  if (table.location.empty()) return refusal::no_location;
  if (!rules.owns_location(table)) return refusal::shared_location(table);
  for (const Snapshot& snapshot : table.snapshots) {
    if (rules.read(snapshot) == Reading::incomplete) return refusal::unreadable(snapshot);
  }
  return "";
}

class Scanner {
 public:
  Scanner(const VacuumRules& rules, const Phase& phase, const TableMetadata& table,
          const Aliases& aliases)
      : rules_(rules),
        phase_(phase),
        table_(table),
        aliases_(aliases),
        location_(table.location),
        backup_(table),
        version_hint_(absolute_path("metadata/version-hint.text", table.location)),
        referenced_(referenced_files(rules, table, version_hint_)) {}

  // Sets `doubt` if the file stops the run.
  OrphanVerdict verdict_on(const ListedFile& file, std::string& doubt) const {
    const auto spellings = referenced_.like(file.path);
    if (std::find(spellings.begin(), spellings.end(), file.path) != spellings.end()) {
      return OrphanVerdict::keep_referenced;
    }
    const StoredPath listed{file.path};
    std::string_view in_other_store;
    bool escaped = false;
    for (const std::string_view& spelling : spellings) {
      const PathMatch match = rules_.match(StoredPath{spelling}, listed, aliases_);
      if (match == PathMatch::same) return OrphanVerdict::keep_referenced;
      if (match == PathMatch::other_store) in_other_store = spelling;
      escaped = escaped || match == PathMatch::other_escaping;
    }
    if (escaped) return OrphanVerdict::keep_other_spelling;
    const OrphanVerdict verdict = verdict_if_unreferenced(file, listed);
    if (in_other_store.empty()) {
      const bool foreign = verdict == OrphanVerdict::remove && !in_store(listed);
      return foreign ? OrphanVerdict::keep_outside : verdict;
    }
    if (verdict == OrphanVerdict::remove && doubt.empty()) {
      doubt = refusal::other_store(in_other_store, file.path);
    }
    return OrphanVerdict::keep_other_spelling;
  }

 private:
  [[nodiscard]] OrphanVerdict verdict_if_unreferenced(const ListedFile& file,
                                                      const StoredPath& listed) const {
    if (!rules_.is_inside(location_.path(), listed.path())) return OrphanVerdict::keep_outside;
    const std::string_view relative = listed.path().substr(location_.path().size());
    if (phase_.honours_backup && backup_.holds(file.path)) return OrphanVerdict::keep_backup;
    if (!rules_.removes_hidden_files && is_hidden(relative, table_.partition_fields)) {
      return OrphanVerdict::keep_hidden;
    }
    if (phase_.spares_old_metadata && relative.ends_with("metadata.json")) {
      return OrphanVerdict::keep_old_metadata;
    }
    const std::optional<Instant> modified_at = rules_.modified_at(file);
    if (!modified_at) return OrphanVerdict::keep_age_unknown;
    if (*modified_at >= phase_.cutoff) return OrphanVerdict::keep_too_young;
    return OrphanVerdict::remove;
  }

  [[nodiscard]] bool in_store(const StoredPath& listed) const {
    if (in_store_of(location_, listed, aliases_)) return true;
    // A quirk that ignores the store when it matches paths ignores it here too.
    const std::string location = std::string{listed.store()}.append(location_.path());
    return rules_.match(location_, StoredPath{location}, aliases_) != PathMatch::other_store;
  }

  const VacuumRules& rules_;
  const Phase& phase_;
  const TableMetadata& table_;
  const Aliases& aliases_;
  StoredPath location_;
  Backup backup_;
  std::string version_hint_;
  PathSet referenced_;
};

}  // namespace

OrphanScan scan_orphans(const VacuumRules& rules, const Phase& phase, const TableMetadata& table,
                        std::span<const ListedFile> listing, const Aliases& aliases) {
  OrphanScan scan{.doubt = doubt_about(rules, table)};
  const Scanner scanner{rules, phase, table, aliases};
  scan.verdicts.reserve(listing.size());
  for (const ListedFile& file : listing)
    scan.verdicts.push_back(scanner.verdict_on(file, scan.doubt));
  if (!scan.doubt.empty()) {
    std::ranges::replace(scan.verdicts, OrphanVerdict::remove, OrphanVerdict::keep_in_doubt);
  }
  return scan;
}

}  // namespace retsim
