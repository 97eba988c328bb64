#include "audit/iceberg/listed_tables.hpp"

#include <algorithm>

#include "audit/iceberg/table_marks.hpp"

namespace retsim::iceberg {
namespace {

std::string_view from_bucket(const StoredPath& path) {
  return path.path().substr(path.path().starts_with('/') ? 1 : 0);
}

bool is_at_or_below(const std::set<std::string>& folders, std::filesystem::path path) {
  for (; !path.empty(); path = path.parent_path()) {
    if (folders.contains(path.native())) return true;
  }
  return false;
}

}  // namespace

void ListedTables::look_below(std::string_view recorded) {
  const StoredPath folder{recorded};
  const std::string key{from_bucket(folder)};
  tops_.insert(key.empty() ? key : key + "/");
  stores_.emplace(folder.store());
}

void ListedTables::see(const StoredPath& file, bool is_owned) {
  if (is_owned) {
    if (!stores_.contains(file.store())) stores_.emplace(file.store());
    return;
  }
  const std::string_view key = from_bucket(file);
  for (const std::string& top : tops_) {
    if (!key.starts_with(top)) continue;
    const std::string_view name = key.substr(top.size());
    if (name.starts_with('.') || folder_of(name).find("/.") != std::string_view::npos) continue;
    if (const auto part = table_part_named_by(name))
      parts_by_store_[std::string{file.store()}].insert(*part);
  }
}

void ListedTables::add_to(Fleet& fleet, const std::vector<std::string>& dropped) const {
  std::set<std::string> known{fleet.views.begin(), fleet.views.end()};
  for (const FoundTable& table : fleet.tables) known.insert(table.name);
  std::set<std::string> names;
  for (const auto& [store, parts] : parts_by_store_) {
    if (!stores_.contains(store)) continue;
    for (const std::filesystem::path& part : parts) {
      if (!fleet.claimed.contains(part.native()) && !is_at_or_below(known, part))
        names.insert(part.parent_path());
    }
  }
  for (const std::string& name : names) {
    const auto names_it = [&](const std::string& uuid) { return name.ends_with("-" + uuid); };
    if (std::ranges::any_of(dropped, names_it)) continue;
    fleet.tables.push_back({.name = name,
                            .problem = "the listing shows a table or a view here, but the folder "
                                       "lacks it. Copy its metadata into the folder."});
  }
}

}  // namespace retsim::iceberg
