#include "audit/listed_directories.hpp"

#include "model/vacuum/path.hpp"

namespace retsim::audit {
namespace {

bool has_ancestor(const std::set<std::string, std::less<>>& directories, std::string_view path) {
  while (!path.empty()) {
    path = folder_of(path);
    if (directories.contains(path)) return true;
  }
  return false;
}

}  // namespace

void ListedDirectories::add_file(std::string_view path) {
  if (file_name_of(path).find_first_of("._") == 0) return;
  const std::size_t slash = path.find('/');
  if (slash == std::string_view::npos) {
    covers_top_level_files_ = true;
    return;
  }
  auto entry = common_by_top_level_.find(path.substr(0, slash));
  if (entry == common_by_top_level_.end())
    entry = common_by_top_level_.emplace(path.substr(0, slash), folder_of(path)).first;
  std::string& common = entry->second;
  while (common.size() > slash && !below(common, path)) common.resize(folder_of(common).size());
}

void ListedDirectories::finish_listing() {
  for (const auto& entry : common_by_top_level_) inferred_.insert(entry.second);
  common_by_top_level_.clear();
}

bool ListedDirectories::covers(std::string_view path) const {
  if (covers_top_level_files_ && !path.contains('/')) return true;
  return has_ancestor(inferred_, path) || is_in_declared_directory(path);
}

bool ListedDirectories::is_in_declared_directory(std::string_view path) const {
  return has_ancestor(declared_, path);
}

}  // namespace retsim::audit
