#include "audit/iceberg/fleet_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/iceberg/metadata.hpp"
#include "audit/iceberg/rivals.hpp"
#include "audit/iceberg/table_marks.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

// Iceberg keeps metadata files in metadata/, with the manifests. OpenHouse keeps them beside it.
std::optional<fs::path> metadata_of_table(const fs::path& root,
                                          const std::vector<std::string>& dropped) {
  std::error_code error;
  if (!fs::is_directory(root / "metadata", error)) return {};
  const auto inside = newest_metadata(root / "metadata", dropped);
  return inside ? inside : newest_metadata(root, dropped);
}

std::optional<fs::path> root_around(const fs::path& metadata_file) {
  const fs::path folder = plain_absolute(metadata_file).parent_path();
  if (folder.filename() == "metadata") return folder.parent_path();
  std::error_code error;
  return fs::is_directory(folder / "metadata", error) ? std::optional{folder} : std::nullopt;
}

class FleetFinder {
 public:
  FleetFinder(const fs::path& top, const std::vector<std::string>& dropped)
      : top_(top), dropped_(dropped) {}

  Fleet find() && {
    std::error_code error;
    for (fs::recursive_directory_iterator entry{top_, error};
         !error && entry != fs::recursive_directory_iterator{}; entry.increment(error)) {
      if (!visit(*entry)) entry.disable_recursion_pending();
    }
    if (error) {
      throw Error{fmt::format("{}: cannot list all of it: {}. Check its folders' permissions.",
                              printable(top_.string()), error.message())};
    }
    std::set<std::string> without_metadata;
    for (const fs::path& part : parts_) {
      if (!fleet_.claimed.contains(part.native())) without_metadata.insert(part.parent_path());
    }
    for (const FoundTable& table : fleet_.tables) without_metadata.erase(table.name);
    for (const std::string& name : fleet_.views) without_metadata.erase(name);
    for (const std::string& name : without_metadata) {
      fleet_.tables.push_back(
          {.name = name,
           .problem =
               "it looks like a table's folder but has no *.metadata.json. Restore that file or, "
               "if "
               "'write.metadata.path' keeps it elsewhere, audit it there with --inventory."});
    }
    std::ranges::sort(fleet_.tables, {}, &FoundTable::name);
    std::ranges::sort(fleet_.views);
    return std::move(fleet_);
  }

 private:
  // Returns whether to look inside.
  bool visit(const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    const fs::path name = path.lexically_relative(top_);
    std::error_code ignored;
    const bool is_folder = entry.is_directory(ignored);
    if (!is_folder) mark(table_part_named_by(name));
    if (path.filename().native().starts_with('.')) return false;
    if (entry.is_symlink(ignored) && !fs::exists(path, ignored)) {
      fleet_.tables.push_back({.name = name,
                               .problem = "it is a link that leads nowhere, and may have led to a "
                                          "table. Restore what it points at, or remove it."});
      return false;
    }
    if (!is_folder) {
      mark(table_part_around(name));
      return false;
    }
    if (const auto file = metadata_of_table(path, dropped_)) {
      add({name, *file, path});
      return false;
    }
    if (const auto file = newest_metadata(path, dropped_)) add({name, *file});
    mark(emptied_table_part(top_, name));
    if (!entry.is_symlink(ignored)) return true;
    fleet_.tables.push_back(
        {.name = name,
         .problem = "it links to a folder that may hold tables. Audit that folder too."});
    return false;
  }

  void mark(const std::optional<fs::path>& part) {
    if (part) parts_.insert(*part);
  }

  void add(FoundTable found) {
    try {
      const Metadata metadata = read_metadata(found.metadata_file);
      const TableMetadata& table = metadata.table.state.table;
      found.uuid = metadata.table.uuid;
      found.location = table.location;
      found.last_updated = metadata.last_updated;
      // An OpenHouse table has no metadata/ before its first commit.
      const fs::path folder = found.metadata_file.parent_path();
      if (!found.root && folder.filename() == file_name_of(table.location)) found.root = folder;
      if (!found.root || table.properties.contains("write.metadata.path")) {
        claim(table.location + "/data");
        claim(table.location + "/metadata");
      }
      if (const std::string apart{property::text(table.properties, "write.metadata.path")};
          !apart.empty()) {
        claim(apart);
        claim(apart + "/metadata");
      }
      for (const char* key :
           {"write.data.path", "write.folder-storage.path", "write.object-storage.path"}) {
        const std::string_view path = property::text(table.properties, key);
        const std::size_t data = path.rfind("/data/");
        claim(data == std::string_view::npos ? path : path.substr(0, data + 5));
      }
    } catch (const NotATable&) {
      return fleet_.views.push_back(found.name);
    } catch (const Error& error) {
      found.problem = error.what();
    }
    fleet_.tables.push_back(std::move(found));
  }

  // A copy does not say where it was taken from, so its folders go by how the recorded paths end.
  void claim(std::string_view recorded) {
    const StoredPath stored{recorded};
    const std::string_view path = stored.path();
    for (std::size_t at = path.find('/'); at != std::string_view::npos;
         at = path.find('/', at + 1)) {
      fleet_.claimed.emplace(path.substr(at + 1));
    }
  }

  const fs::path& top_;
  const std::vector<std::string>& dropped_;
  Fleet fleet_;
  std::set<fs::path> parts_;  // Each data/ and metadata/ that is in no table's folder.
};

}  // namespace

std::optional<FoundTable> find_table(const fs::path& path,
                                     const std::vector<std::string>& dropped) {
  const fs::path full = plain_absolute(path);
  if (const auto inside = metadata_of_table(path, dropped))
    return FoundTable{full.filename(), *inside, path};
  std::error_code error;
  const auto beside = fs::is_directory(path, error) ? newest_metadata(path, dropped) : path;
  if (!beside) return {};
  const std::optional<fs::path> root = root_around(*beside);
  return FoundTable{root.value_or(full).filename(), *beside, root};
}

Fleet find_fleet(const fs::path& top, const std::vector<std::string>& dropped) {
  return FleetFinder{top, dropped}.find();
}

}  // namespace retsim::iceberg
