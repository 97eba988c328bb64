#include "audit/iceberg/survey.hpp"

#include <algorithm>

#include "audit/iceberg/metadata.hpp"

namespace retsim::iceberg {
namespace {

constexpr std::size_t most_remembered = 50'000'000;
constexpr std::size_t most_stores = 1000;
// No store is spelt like this.
constexpr std::string_view relative_store = ".";

std::string_view key_of(const StoredPath& path) {
  return path.path().substr(path.path().starts_with('/') ? 1 : 0);
}

bool holds(std::string_view folder, std::string_view key) {
  return folder.empty() || folder == key || below(folder, key);
}

bool is_metadata_path(std::string_view key) {
  return file_name_of(folder_of(key)) == "metadata" || is_metadata_name(file_name_of(key));
}

}  // namespace

void Survey::add(std::string_view path, bool remembered) {
  const StoredPath listed{path};
  const std::string_view key = key_of(listed);
  const bool is_folder = path.ends_with('/');
  const std::string_view folder = is_folder ? key : folder_of(key);
  const bool is_relative = listed.store().empty() && !path.starts_with('/');
  const std::string_view name = is_relative ? relative_store : listed.store();
  auto found = stores_.find(name);
  if (found == stores_.end()) {
    is_incomplete_ = is_incomplete_ || stores_.size() == most_stores;
    if (is_incomplete_) return;
    found = stores_.emplace(name, Store{std::string{folder}}).first;
  }
  Store& store = found->second;
  while (!holds(store.folder, folder)) store.folder.resize(folder_of(store.folder).size());
  store.has_only_metadata = store.has_only_metadata && is_metadata_path(key);
  if (is_folder || !remembered) return;
  is_incomplete_ = is_incomplete_ || ++remembered_ > most_remembered;
  if (!is_incomplete_) store.hashes.push_back(audit::hash_of_spelling(key));
}

void Survey::finish(bool starts_at_bucket) {
  if (!starts_at_bucket) stores_.erase(std::string{relative_store});
  for (auto& named : stores_) std::ranges::sort(named.second.hashes);
}

audit::Presence Survey::look_for(const StoredPath& file, const StoredPath& location,
                                 const Aliases& aliases,
                                 const std::vector<std::string>& covered) const {
  const std::string_view key = key_of(file);
  const std::size_t hash = audit::hash_of_spelling(key);
  bool is_covered = std::ranges::any_of(covered, [&](const std::string& text) {
    const StoredPath folder{text};
    return in_store_of(folder, file, aliases) && holds(key_of(folder), key);
  });
  for (const auto& [name, store] : stores_) {
    const bool is_unnamed = name.empty() || name == relative_store;
    if (!in_store_of(file, is_unnamed ? location : StoredPath{name + "/"}, aliases)) continue;
    if (std::ranges::binary_search(store.hashes, hash)) return audit::Presence::present;
    is_covered = is_covered ||
                 (holds(store.folder, key) && (!store.has_only_metadata || is_metadata_path(key)));
  }
  return is_covered && !is_incomplete_ ? audit::Presence::absent : audit::Presence::not_listed;
}

}  // namespace retsim::iceberg
