#include "audit/iceberg/rivals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "audit/iceberg/metadata.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> metadata_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry{folder, error}; !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    std::error_code ignored;
    if (is_metadata_name(entry->path().filename().native()) && entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  return files;
}

// In the listing, or only in a local copy that is newer than the listing.
std::set<std::string> unreferenced_metadata(const LocalCopy& copy, const audit::Table& table) {
  std::set<std::string> paths;
  for (const ListedFile& file : table.state.listing) {
    if (is_metadata_name(file_name_of(file.path))) paths.emplace(StoredPath{file.path}.path());
  }
  const StoredPath own{table.metadata_file};
  for (const fs::path& file : metadata_files_in(copy.metadata_file.parent_path())) {
    if (file == copy.metadata_file) continue;
    paths.insert(fmt::format("{}/{}", folder_of(own.path()), file.filename().native()));
  }
  for (const std::string& path : table.state.table.metadata_files) {
    paths.erase(std::string{StoredPath{path}.path()});
  }
  return paths;
}

std::optional<std::string> uuid_of(const LocalCopy& copy, const std::string& path) {
  try {
    return uuid_in(copy.find(path));
  } catch (const Error&) {
    return {};
  }
}

auto rank_of(std::string_view path) {
  return std::pair{version_in(file_name_of(path)), std::string{file_name_of(path)}};
}

bool is_view(const fs::path& file) {
  try {
    read_metadata(file);
  } catch (const Error& error) {
    return dynamic_cast<const NotATable*>(&error) != nullptr;
  }
  return false;
}

// A Hadoop table records its current version in a file of its own.
std::optional<std::int64_t> read_version_hint(const LocalCopy& copy) {
  std::int64_t version = 0;
  std::ifstream file{copy.metadata_file.parent_path() / "version-hint.text"};
  if (!copy.metadata_file.filename().native().starts_with('v') || !(file >> version)) return {};
  return version;
}

bool is_confirmed_by_hint(const LocalCopy& copy) {
  const auto hinted = read_version_hint(copy);
  return hinted && hinted == version_in(copy.metadata_file.filename().native());
}

// Numbering restarts when a table is registered in another catalog, so a file with a lower number
// or none may be newer. One that lost a race is as recent, but follows an ancestor of the table's.
bool is_newer_despite_name(const LocalCopy& copy, const std::string& path,
                           const audit::Table& table, Instant last_updated) {
  try {
    const fs::path file = copy.find(path);
    if (read_last_updated(file) <= last_updated || is_confirmed_by_hint(copy)) return false;
    const std::string parent = read_metadata(file).table.previous_metadata_file;
    const std::string_view parent_name = file_name_of(parent);
    return parent_name == file_name_of(table.metadata_file) ||
           !std::ranges::contains(table.state.table.metadata_files, parent_name, file_name_of);
  } catch (const Error&) {
    return false;
  }
}

// Where the metadata log is empty: the highest-numbered older file of the same table.
std::optional<fs::path> find_lower_numbered_file(const LocalCopy& copy, const std::string& uuid) {
  std::vector<fs::path> files = metadata_files_in(copy.metadata_file.parent_path());
  const auto get_version = [](const fs::path& file) {
    return version_in(file.filename().native());
  };
  std::ranges::sort(files, std::ranges::greater{}, get_version);
  const auto found = std::ranges::find_if(files, [&](const fs::path& file) {
    return get_version(file) && get_version(file) < get_version(copy.metadata_file) &&
           uuid_in(file) == uuid;
  });
  return found == files.end() ? std::nullopt : std::optional{*found};
}

// Nothing if the file is absent or damaged.
std::optional<Metadata> try_read_metadata(const fs::path& file) {
  try {
    if (std::error_code error; fs::is_regular_file(file, error)) return read_metadata(file);
    return {};
  } catch (const Error&) {
    return {};
  }
}

// Approximates the previous metadata file, by moving main back to its parent.
std::optional<Metadata> undo_last_snapshot(Metadata metadata) {
  TableMetadata& table = metadata.table.state.table;
  const auto parent_id = audit::current_snapshot(metadata.table).parent;
  if (!parent_id || !std::ranges::contains(table.snapshots, *parent_id, &Snapshot::id)) return {};
  table.refs[main_branch].snapshot = *parent_id;
  return metadata;
}

void check_version_hint(const LocalCopy& copy, audit::Table& table) {
  const std::int64_t hinted = read_version_hint(copy).value_or(0);
  if (hinted == 0 || hinted <= version_in(copy.metadata_file.filename().native())) return;
  table.doubts.push_back(
      {"metadata/version-hint.text",
       fmt::format("it names version {}, which is newer than the metadata file in use, so "
                   "that version's files would look like orphans. Restore it, or add --current.",
                   hinted),
       true});
}

// As when a table is dropped without a purge, and created again.
void note_namesake(audit::Table& table, const std::string& uuid, const std::string& newest_file) {
  table.state.table.neighbours.push_back({uuid});
  table.doubts.push_back(
      {newest_file,
       fmt::format(
           "two tables keep their metadata here: {0}, which was read from {1}, and {2}, "
           "whose newest file this is. To audit that one, name this file. If it was dropped, "
           "so that its files are garbage, add --dropped {3}.",
           printable(table.uuid), printable(file_name_of(table.metadata_file)), printable(uuid),
           printable(shell_word(uuid)))});
}

}  // namespace

std::optional<fs::path> newest_metadata(const fs::path& folder,
                                        const std::vector<std::string>& dropped) {
  std::vector<fs::path> files = metadata_files_in(folder);
  if (files.empty()) return {};
  std::ranges::sort(files, std::ranges::greater{},
                    [](const fs::path& file) { return rank_of(file.native()); });
  // A dropped view leaves its files behind too, and they must not hide a table of its name.
  if (files.size() == 1 || (!uuid_in(files[0]) && !is_view(files[0]))) return files[0];
  std::set<std::string> seen{dropped.begin(), dropped.end()};
  std::vector<fs::path> newest;  // Of each table.
  for (const fs::path& file : files) {
    const std::optional<std::string> uuid = uuid_in(file);
    if (uuid && seen.insert(*uuid).second) newest.push_back(file);
  }
  if (newest.size() < 2) return newest.empty() ? files[0] : newest[0];
  std::vector<Instant> times;
  std::ranges::transform(newest, std::back_inserter(times), read_last_updated);
  return newest.at(static_cast<std::size_t>(std::ranges::max_element(times) - times.begin()));
}

std::optional<Metadata> read_previous_metadata(const LocalCopy& copy, const audit::Table& table) {
  if (is_confirmed_by_hint(copy)) return {};
  std::string name{file_name_of(table.previous_metadata_file)};
  if (name.empty()) name = find_lower_numbered_file(copy, table.uuid).value_or("").filename();
  if (name.empty()) return {};
  const fs::path file = copy.metadata_file.parent_path() / name;
  const auto has_name = [&](const ListedFile& listed) { return file_name_of(listed.path) == name; };
  std::optional<Metadata> previous = try_read_metadata(file);
  if (!previous && (std::ranges::any_of(table.state.listing, has_name) ||
                    (!table.has_inventory && !table.listed_directories.covers_location()))) {
    previous = undo_last_snapshot(read_metadata(copy.metadata_file));
  }
  if (!previous || previous->table.state.table.location != copy.location) return {};
  previous->table.metadata_file = fmt::format("{}/{}", folder_of(table.metadata_file), name);
  return previous;
}

void add_neighbour(audit::Table& table, const std::string& name, const std::string& evidence) {
  auto& neighbours = table.state.table.neighbours;
  constexpr std::size_t most_named = 100;  // One is enough to stop orphan removal.
  if (neighbours.size() == most_named || std::ranges::count(neighbours, name, &Neighbour::name) > 0)
    return;
  neighbours.push_back({name});
  table.doubts.push_back(
      {evidence,
       fmt::format("another table, {}, shares this location, so its files would look like "
                   "orphans. Give each table a location of its own.",
                   printable(name))});
}

void note_rivals(const LocalCopy& copy, bool trust_metadata_file,
                 const std::vector<std::string>& dropped, audit::Table& table) {
  std::map<std::string, std::string> namesakes;  // Each one's newest file, by its UUID.
  const StoredPath own{table.metadata_file};
  const StoredPath location{copy.location};
  const auto own_version = version_in(file_name_of(own.path()));
  const Instant last_updated = read_last_updated(copy.metadata_file);
  for (const std::string& path : unreferenced_metadata(copy, table)) {
    const std::string_view relative =
        std::string_view{path}.substr(std::min(path.size(), location.path().size()));
    const bool hidden =
        relative.find("/.") != relative.npos || relative.find("/_") != relative.npos;
    const bool beside = folder_of(path) == folder_of(own.path());
    if (hidden && !beside) continue;
    const std::optional<std::string> uuid = uuid_of(copy, path);
    const auto version = version_in(file_name_of(path));
    if (uuid && std::ranges::count(dropped, *uuid) > 0) continue;
    if (uuid && *uuid != table.uuid && beside) {
      std::string& newest = namesakes.try_emplace(*uuid, path).first->second;
      if (rank_of(path) > rank_of(newest)) newest = path;
    } else if (uuid && *uuid != table.uuid) {
      add_neighbour(table, *uuid, path);
    } else if (!beside && (version || folder_of(path).ends_with("/metadata"))) {
      add_neighbour(table, "the one in " + std::string{folder_of(path)}, path);
    } else if (beside && !trust_metadata_file && (version || uuid) &&
               (version >= own_version || is_newer_despite_name(copy, path, table, last_updated))) {
      table.doubts.push_back(
          {path,
           "it may be newer than the metadata file in use, and its files would then look like "
           "orphans. Name the file that the catalog points at, and add --current.",
           true});
    }
  }
  const bool is_stopped = std::ranges::any_of(table.doubts, &audit::Doubt::stops_vacuum);
  if (!trust_metadata_file && !is_stopped) check_version_hint(copy, table);
  for (const auto& [uuid, newest] : namesakes) note_namesake(table, uuid, newest);
}

}  // namespace retsim::iceberg
