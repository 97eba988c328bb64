#include "audit/iceberg/warehouse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/iceberg/rivals.hpp"
#include "audit/question.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

std::string without_gz(std::string_view name) {
  std::string plain{name};
  if (const std::size_t at = plain.rfind(".gz"); at != std::string::npos) plain.erase(at, 3);
  return plain;
}

// Where the table keeps its metadata, if that is neither its location nor metadata/ inside it.
std::optional<std::string> moved_metadata_folder(const TableMetadata& table) {
  const std::string_view folder = property::text(table.properties, "write.metadata.path");
  const StoredPath stored{folder};
  const StoredPath location{table.location};
  if (folder.empty() || stored.path() == location.path() ||
      below(location.path(), stored.path()) == "metadata") {
    return {};
  }
  return fmt::format("{}{}", stored.store(), stored.path());
}

// A metadata file does not record its own path, so the listing has to tell where it is stored.
std::string stored_path(const LocalCopy& copy, const audit::Table& table) {
  const std::string name = copy.metadata_file.filename();
  const bool at_top = copy.root && plain_absolute(*copy.root) == copy.metadata_file.parent_path();
  const std::string folder = moved_metadata_folder(table.state.table)
                                 .value_or(copy.location + (at_top ? "" : "/metadata"));
  std::vector<std::string_view> namesakes;
  for (const ListedFile& listed : table.state.listing) {
    if (listed.path.find(".metadata.json") == std::string::npos) continue;
    if (without_gz(file_name_of(listed.path)) == without_gz(name))
      namesakes.emplace_back(listed.path);
  }
  return namesakes.size() == 1 ? std::string{namesakes[0]} : folder + "/" + name;
}

std::string folder_key(std::string_view location) {
  return std::string{StoredPath{location}.path()} + "/";
}

void adopt(Listing listing, audit::Table& table) {
  table.coverage = listing.gaps.empty() ? audit::Coverage::complete : audit::Coverage::partial;
  table.state.listing = std::move(listing.files);
  table.sizes = std::move(listing.sizes);
  table.time_ranges = std::move(listing.time_ranges);
  table.listed_directories = std::move(listing.directories);
  table.look_elsewhere = std::move(listing.look_elsewhere);
  std::ranges::move(listing.gaps, std::back_inserter(table.doubts));
  std::ranges::move(listing.notes, std::back_inserter(table.notes));
}

void note_no_listing(const LocalCopy& copy, audit::Table& table) {
  const TableMetadata& metadata = table.state.table;
  if (metadata.snapshots.empty() && !moved_metadata_folder(metadata)) {
    table.notes.emplace_back(
        "The table has no snapshot, so no file can be missing. There is no listing to find "
        "orphans in. Pass --inventory.");
    return;
  }
  table.doubts.push_back({copy.metadata_file.filename(),
                          "it is not in the table's own folder, so there is no listing to find "
                          "orphans or missing files in. Pass --inventory."});
}

Listing take_listing(audit::Table table) {
  return {.files = std::move(table.state.listing),
          .sizes = std::move(table.sizes),
          .time_ranges = std::move(table.time_ranges),
          .directories = std::move(table.listed_directories),
          .look_elsewhere = std::move(table.look_elsewhere)};
}

}  // namespace

Warehouse::Warehouse(const fs::path& path, WarehouseOptions options)
    : options_(std::move(options)), inventories_(options_.inventory) {
  const std::string place = printable(path.string());
  std::error_code error;
  if (!fs::exists(path, error)) {
    throw Error{
        fmt::format("{}: there is no such file or folder on this machine. Name a table's "
                    "folder, or a local copy of its metadata/ together with --inventory.",
                    place)};
  }
  if (auto table = find_table(path, options_.dropped)) {
    fleet_.tables.push_back(std::move(*table));
    return;
  }
  is_fleet_ = true;
  fleet_ = find_fleet(path, options_.dropped);
  if (fleet_.tables.empty()) {
    throw Error{fmt::format("{}: {}. Name an Iceberg table's folder, or a folder of them.", place,
                            fleet_.views.empty()
                                ? "no metadata/*.metadata.json is in it or below it"
                                : "it holds only views")};
  }
  index_fleet(path);
}

void Warehouse::index_fleet(const fs::path& top) {
  std::vector<LocalCopy> copies;
  ListedTables listed;
  listed.look_below(plain_absolute(top).native());
  for (const FoundTable& table : fleet_.tables) {
    copies.push_back({table.metadata_file, table.root, table.location});
    if (table.location.empty()) continue;
    by_location_.emplace(folder_key(table.location), copies.size() - 1);
    if (!table.root) continue;
    const std::string ending = "/" + table.name;
    if (table.location.ends_with(ending)) {
      const std::string around =
          table.location.substr(0, table.location.size() - table.name.size());
      mounts_.add(around, top);
      listed.look_below(around);
    }
    mounts_.add(table.location, *table.root);
  }
  inventories_.deal_out(copies, listed);
  listed.add_to(fleet_, options_.dropped);
}

std::vector<std::string> Warehouse::names() const {
  std::vector<std::string> names;
  std::ranges::transform(fleet_.tables, std::back_inserter(names), &FoundTable::name);
  return names;
}

// Two copies of one table are not neighbours, but the older one is out of date.
void Warehouse::add_fleet_neighbours(const Metadata& metadata, audit::Table& table) const {
  const StoredPath location{table.state.table.location};
  const std::string key = folder_key(table.state.table.location);
  for (auto inside = by_location_.lower_bound(key);
       inside != by_location_.end() && inside->first.starts_with(key); ++inside) {
    const FoundTable& other = fleet_.tables[inside->second];
    if (!in_store_of(location, StoredPath{other.location}, table.state.aliases)) continue;
    if (other.uuid != table.uuid) {
      if (std::ranges::count(options_.dropped, other.uuid) == 0)
        add_neighbour(table, other.name, other.metadata_file);
    } else if (other.last_updated > metadata.last_updated && !options_.trust_metadata_file) {
      table.doubts.push_back(
          {other.metadata_file,
           "it is a newer metadata file of this table, so its files would look like orphans. "
           "Audit only that one, or add --current.",
           true});
    }
  }
}

void Warehouse::read_with_folder(const LocalCopy& copy, Metadata& metadata,
                                 const Progress& progress) {
  audit::Table& table = metadata.table;
  if (copy.root && is_in_place(*copy.root, copy.location)) mounts_.add("file:/", "/");
  read_manifests(copy, metadata, progress);
  if (!copy.root) return note_no_listing(copy, table);
  const audit::Table nothing_known;
  Listing listing =
      list_folder(*copy.root, copy.location, options_.time_every_file ? nothing_known : table);
  if (is_in_place(*copy.root, copy.location)) {
    listing.directories.add_directory("");
  } else {
    add_listed_files(listing.files, StoredPath{copy.location}, listing.directories);
    for (const ListedFile& file : listing.files)
      listing.time_ranges.push_back(get_original_time_range(file.modified_at));
    listing.notes.emplace_back(
        "The files' ages are those of this local copy. For the store's own, pass --inventory.");
  }
  listing.look_elsewhere = [this](std::string_view path) { return mounts_.look_for(path); };
  adopt(std::move(listing), table);
}

LocalCopy Warehouse::make_local_copy(const FoundTable& found, const audit::Table& table) const {
  return {plain_absolute(found.metadata_file),
          moved_metadata_folder(table.state.table) ? std::nullopt : found.root,
          table.state.table.location, &mounts_};
}

std::optional<audit::Table> Warehouse::load_previous(std::size_t index,
                                                     const audit::Question& question,
                                                     audit::Table current) {
  if (options_.trust_metadata_file) return {};
  const FoundTable& found = fleet_.tables.at(index);
  const LocalCopy copy = make_local_copy(found, current);
  std::optional<Metadata> metadata;
  try {
    metadata = read_previous_metadata(copy, current);
    if (!metadata) return {};
    pose(question, found.name, metadata->table);
  } catch (const Error&) {
    return {};  // The question does not apply to that file.
  }
  audit::Table& table = metadata->table;
  table.has_inventory = current.has_inventory;
  if (table.has_inventory) {
    adopt(take_listing(std::move(current)), table);
    read_manifests(copy, *metadata, no_progress);
  } else {
    current = {};  // Its listing has no times for the files that the last commit added.
    read_with_folder(copy, *metadata, no_progress);
  }
  table.state.table.metadata_files.push_back(table.metadata_file);
  return std::move(table);
}

audit::Table Warehouse::load(std::size_t index, const audit::Question& question) {
  const FoundTable& found = fleet_.tables.at(index);
  if (is_fleet_) options_.progress(index, fleet_.tables.size());
  if (!found.problem.empty()) throw Error{found.problem};
  Metadata metadata = read_metadata(found.metadata_file);
  audit::Table& table = metadata.table;
  const LocalCopy copy = make_local_copy(found, table);
  table.has_inventory = !options_.inventory.files.empty();
  pose(question, found.name, table);

  // A fleet's progress goes by tables, and a single table's by manifests.
  const Progress progress = is_fleet_ ? no_progress : options_.progress;
  if (!table.has_inventory) {
    read_with_folder(copy, metadata, progress);
  } else {
    const TableMetadata outline = table.state.table;  // The manifests' reader changes the original.
    Listing listing;
    parallel::both([&] { read_manifests(copy, metadata, progress); },
                   [&] {
                     listing = inventories_.listing_for(index, copy, outline, metadata.last_updated,
                                                        question.aliases);
                   });
    adopt(std::move(listing), table);
  }
  table.metadata_file = stored_path(copy, table);
  table.state.table.metadata_files.push_back(table.metadata_file);
  if (table.coverage != audit::Coverage::none || table.state.table.snapshots.empty()) {
    note_rivals(copy, options_.trust_metadata_file, options_.dropped, table);
  }
  add_fleet_neighbours(metadata, table);
  return std::move(table);
}

}  // namespace retsim::iceberg
