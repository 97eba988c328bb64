#include "audit/fleet_needs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/vacuum/path_set.hpp"

namespace retsim::audit {

void FleetNeeds::add(const std::string& name, const Table& table) {
  const TableMetadata& metadata = table.state.table;
  std::vector<std::string_view> paths =
      files_of(metadata, std::vector<bool>(metadata.snapshots.size(), true));
  paths.emplace_back(table.metadata_file);
  std::map<std::string_view, std::size_t> owner_by_store;
  for (const std::string_view path : paths) {
    const StoredPath file{path};
    const auto [owner, is_new] = owner_by_store.try_emplace(file.store(), owners_.size());
    if (is_new)
      owners_.push_back({name, table.uuid, metadata.location, std::string{file.store()} + "/"});
    needs_.push_back({hash_of_spelling(file.path()), owner->second});
  }
}

const FleetNeeds::Owner* FleetNeeds::other_owner(const Findings& findings, const std::string& path,
                                                 const Aliases& aliases) const {
  const std::string full_path = absolute_path(path, findings.location);
  const StoredPath file{full_path};
  const std::size_t hash = hash_of_spelling(file.path());
  for (auto need = std::ranges::lower_bound(needs_, hash, {}, &Need::hash);
       need != needs_.end() && need->hash == hash; ++need) {
    const Owner& owner = owners_[need->owner];
    const StoredPath store{owner.store};
    const bool is_same_table = owner.uuid == findings.uuid && owner.location == findings.location;
    if (!is_same_table && (in_store_of(store, file, aliases) || in_store_of(file, store, aliases)))
      return &owner;
  }
  return nullptr;
}

void FleetNeeds::spare_needed(std::vector<Findings>& fleet, const Aliases& aliases) {
  std::ranges::sort(needs_, {}, [](const Need& need) { return std::pair{need.hash, need.owner}; });
  for (Findings& findings : fleet) {
    VacuumFindings& vacuum = findings.vacuum;
    for (const FileFate& file : vacuum.possible_orphans) {
      const Owner* owner = other_owner(findings, file.path, aliases);
      if (owner == nullptr) continue;
      findings.doubts.push_back(
          {file.path, fmt::format("the table {} needs it. Whether it is removed depends on its "
                                  "modification time, and {}",
                                  in_quotes(owner->name), file.reason)});
    }
    for (auto* garbage :
         {&vacuum.orphans, &vacuum.expired_files, &vacuum.moved, &vacuum.future_orphans}) {
      std::erase_if(*garbage, [&](const FileFate& file) {
        const Owner* owner = other_owner(findings, file.path, aliases);
        if (owner == nullptr) return false;
        if (std::ranges::binary_search(vacuum.possible_orphans, file.path, {}, &FileFate::path))
          return true;
        findings.needed_elsewhere.push_back(file);
        findings.needed_elsewhere.back().reason = fmt::format(
            "the table {} needs it. Give that table copies of its own, or set 'gc.enabled' "
            "to false on this one",
            in_quotes(owner->name));
        return true;
      });
    }
    sort_by_path(findings.needed_elsewhere);
  }
}

}  // namespace retsim::audit
