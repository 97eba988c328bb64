#include "properties/generators/table_builder.hpp"

#include "model/vacuum/path.hpp"

namespace retsim {

TableBuilder::TableBuilder(std::string location) {
  request.now = plainest_now;
  request.table.location = std::move(location);
}

std::string TableBuilder::list(std::string_view relative, Instant modified_at) {
  std::string path = absolute_path(relative, request.table.location);
  request.listing.push_back({path, modified_at});
  return path;
}

Snapshot& TableBuilder::commit(Instant at, std::vector<std::string> files) {
  TableMetadata& table = request.table;
  Snapshot snapshot{.id = std::to_string(next_id++), .at = at, .files = std::move(files)};
  if (table.refs.contains(main_branch)) snapshot.parent = table.refs[main_branch].snapshot;
  table.refs[main_branch].snapshot = snapshot.id;
  return table.snapshots.emplace_back(std::move(snapshot));
}

}  // namespace retsim
