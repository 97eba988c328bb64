#include "audit/iceberg/inventories.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/iceberg/inventory.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

bool is_inside_tables(const fs::path& inventory) {
  std::error_code error;
  return inventory.is_relative() && !fs::exists(inventory, error);
}

fs::path inventory_in(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  throw Error{fmt::format(
      "--inventory: there is no file {} in the working folder or in {}. Check the path.",
      in_quotes(name.string()), printable(folder.string()))};
}

void append(Inventory& into, Inventory more) {
  if (into.empty()) return into.swap(more);
  std::ranges::move(more, std::back_inserter(into));
}

audit::Doubt out_of_date(const fs::path& inventory, const std::string& evidence, Instant commit) {
  return {inventory.string(),
          fmt::format(
              "{}, and the table's last commit was at {}, so newer files would look missing. "
              "Pass a later --inventory, or name the metadata file of that time and add --current.",
              evidence, to_text(commit))};
}

// The newest snapshot, if the listing lacks its manifest list and holds nothing that is as new.
const Snapshot* snapshot_after(const Listing& listing, const TableMetadata& table) {
  const auto newest = std::ranges::max_element(table.snapshots, {}, &Snapshot::at);
  if (newest == table.snapshots.end() || newest->files.empty()) return nullptr;
  const std::string& list = newest->files[0];
  if (!below(StoredPath{table.location}.path(), StoredPath{list}.path())) return nullptr;
  const bool reaches_it = std::ranges::any_of(listing.files, [&](const ListedFile& file) {
    return file_name_of(file.path) == file_name_of(list) ||
           (!listing.has_guessed_times && file.modified_at > newest->at);
  });
  return reaches_it ? nullptr : &*newest;
}

void add_covered_directories(const std::vector<std::string>& covered, const StoredPath& location,
                             const Aliases& aliases, audit::ListedDirectories& directories) {
  for (const std::string& text : covered) {
    const StoredPath directory{text};
    if (!in_store_of(directory, location, aliases)) continue;
    if (directory.path() == location.path() || below(directory.path(), location.path()) ||
        directory.path().empty()) {
      directories.add_directory("");
    } else if (const auto relative = below(location.path(), directory.path())) {
      directories.add_directory(*relative);
    }
  }
}

}  // namespace

Inventories::Inventories(InventoryOptions options)
    : options_(std::move(options)), unshared_(options_.files) {}

void Inventories::deal_out(const std::vector<LocalCopy>& tables, ListedTables& others) {
  dealt_.resize(tables.size());
  absl::flat_hash_map<std::string, std::set<Inventory*>> owners;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    if (tables[index].location.empty()) continue;
    for (const std::string& folder : Share{tables[index]}.folders())
      owners[folder].insert(&dealt_[index]);
  }
  for (const fs::path& file : options_.files) {
    if (is_inside_tables(file)) continue;
    std::erase(unshared_, file);
    Read read{file};
    read.taken_at = read_inventory(file, options_.date_order, [&](const InventoryEntry& entry) {
      read.survey.add(entry.path, true);
      if (entry.is_folder()) return;
      const StoredPath listed{entry.path};
      std::string_view folder = listed.path();
      bool is_owned = false;
      do {
        folder = folder_of(folder);
        const auto found = owners.find(absl::string_view{folder.data(), folder.size()});
        if (found == owners.end()) continue;
        is_owned = true;
        for (Inventory* owner : found->second) owner->push_back(entry);
      } while (!folder.empty());
      others.see(listed, is_owned);
    });
    read.survey.finish(true);
    shared_.push_back(std::make_shared<const Read>(std::move(read)));
  }
}

Listing Inventories::listing_for(std::size_t index, const LocalCopy& copy,
                                 const TableMetadata& table, Instant last_updated,
                                 const Aliases& aliases) {
  Share dealt{copy};
  if (index < dealt_.size()) {
    for (InventoryEntry& entry : std::exchange(dealt_[index], {})) dealt.add(std::move(entry));
  }
  Inventory share = std::move(dealt).entries();
  const StoredPath table_location{copy.location};
  audit::ListedDirectories directories;
  add_listed_files(share, table_location, directories);
  add_covered_directories(options_.covered, table_location, aliases, directories);
  std::vector<std::shared_ptr<const Read>> reads = shared_;
  for (const fs::path& name : unshared_) {
    const fs::path folder = copy.root.value_or(copy.metadata_file.parent_path());
    Read read{name};
    Share own{copy};
    const fs::path file = is_inside_tables(name) ? inventory_in(folder, name) : name;
    read.taken_at = read_inventory(file, options_.date_order, [&](InventoryEntry entry) {
      read.survey.add(entry.path, !own.holds(entry.path));
      if (!entry.is_folder()) own.add(std::move(entry));
    });
    read.survey.finish(!own.starts_at_table());
    Inventory entries = std::move(own).entries();
    add_listed_files(entries, table_location, directories);
    append(share, std::move(entries));
    reads.push_back(std::make_shared<const Read>(std::move(read)));
  }
  const bool keeps_all_elsewhere = table.properties.contains("write.metadata.path");
  if (share.empty() && !keeps_all_elsewhere) {
    throw Error{
        fmt::format("{}: it lists no file inside the table's location, {}. List that location.",
                    printable(options_.files[0].string()), printable(copy.location))};
  }

  Listing listing = listing_of(std::move(share), table, options_.zone);
  listing.directories = std::move(directories);
  for (const auto& read : reads) {
    if (!read->taken_at || *read->taken_at >= last_updated) continue;
    listing.gaps.push_back(
        out_of_date(read->file, "it was taken at " + to_text(*read->taken_at), last_updated));
  }
  if (const Snapshot* unlisted = listing.gaps.empty() ? snapshot_after(listing, table) : nullptr) {
    listing.gaps.push_back(
        out_of_date(options_.files[0],
                    "it seems to be older than the newest snapshot, whose manifest list it lacks",
                    unlisted->at));
  }
  listing.look_elsewhere = [reads, aliases, location = copy.location,
                            covered = options_.covered](std::string_view path) {
    audit::Presence presence = audit::Presence::not_listed;
    for (const auto& read : reads) {
      presence = std::min(presence, read->survey.look_for(StoredPath{path}, StoredPath{location},
                                                          aliases, covered));
    }
    return presence;
  };
  return listing;
}

}  // namespace retsim::iceberg
