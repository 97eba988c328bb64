#include "audit/table.hpp"

#include <algorithm>

#include "model/vacuum/path_set.hpp"

namespace retsim::audit {

std::size_t hash_of_spelling(std::string_view path) {
  const bool is_plain =
      path.find('%') == std::string_view::npos && path.find('+') == std::string_view::npos;
  return is_plain ? std::hash<std::string_view>{}(path) : std::hash<std::string>{}(unescaped(path));
}

const Snapshot& current_snapshot(const Table& table) {
  static const Snapshot none{};
  const TableMetadata& metadata = table.state.table;
  const auto main = metadata.refs.find(main_branch);
  if (main == metadata.refs.end()) return none;
  return *std::ranges::find(metadata.snapshots, main->second.snapshot, &Snapshot::id);
}

std::vector<std::uint32_t> current_data_files(const Table& table) {
  const TableMetadata& metadata = table.state.table;
  std::vector<std::uint32_t> files;
  std::vector<bool> seen(metadata.pool.size());
  for (const std::uint32_t manifest : current_snapshot(table).manifests) {
    for (const std::uint32_t index : metadata.manifests[manifest].pooled) {
      if (table.contents[index].is_data && !seen[index]) files.push_back(index);
      seen[index] = true;
    }
  }
  return files;
}

}  // namespace retsim::audit
