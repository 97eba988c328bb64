#include "properties/gate/world_requests.hpp"

#include <algorithm>

namespace retsim {
namespace {

constexpr std::size_t stand_ins = 16;
constexpr sim::FileId left_out = UINT32_MAX;

// A name that the scenario gives may bear on another file's fate: as its other spelling, as its
// backup mark, or as cause to doubt and to stop. Those that the simulator makes up do not.
bool has_only_simulated_files(const sim::World& world, std::size_t table) {
  const auto names_files = [&](std::size_t user) {
    const sim::TableSpec& spec = *world.info(user).spec;
    return !spec.files.empty() || !spec.metadata.snapshots.empty() ||
           !spec.metadata.metadata_files.empty() || !spec.metadata.neighbours.empty();
  };
  return !world.storage(table).has_spellings() &&
         std::ranges::none_of(world.layout->storages[world.info(table).storage].users, names_files);
}

// The number that each of the table's files has in the request.
std::vector<sim::FileId> numbers_in_request(const sim::TableState& table, bool may_leave_out) {
  const std::vector<Snapshot>& snapshots = table.metadata.snapshots;
  std::vector<std::size_t> listed_until(table.metadata.pool.size());  // From the first snapshot on.
  if (may_leave_out && table.resolve("") != nullptr) {
    for (std::size_t at = 0; at < snapshots.size(); ++at) {
      for (const sim::FileId file : table.files(&snapshots[at])) {
        listed_until[file] += listed_until[file] == at ? 1 : 0;
      }
    }
  }
  std::vector<sim::FileId> numbers;
  numbers.reserve(listed_until.size());
  sim::FileId next = 0;
  std::size_t in_all = 0;
  for (const std::size_t until : listed_until) {
    numbers.push_back(until == snapshots.size() && ++in_all > stand_ins ? left_out : next++);
  }
  return numbers;
}

TableMetadata renumbered(const TableMetadata& table, const std::vector<sim::FileId>& numbers) {
  TableMetadata part{.location = table.location,
                     .properties = table.properties,
                     .snapshots = table.snapshots,
                     .refs = table.refs,
                     .metadata_files = table.metadata_files,
                     .partition_fields = table.partition_fields,
                     .neighbours = table.neighbours};
  for (sim::FileId file = 0; file < numbers.size(); ++file) {
    if (numbers[file] != left_out) part.pool.push_back(table.pool[file]);
  }
  for (const Manifest& manifest : table.manifests) {
    std::vector<sim::FileId>& files = part.manifests.emplace_back().pooled;
    files.reserve(std::min(manifest.pooled.size(), part.pool.size()));
    for (const sim::FileId file : manifest.pooled) {
      if (numbers[file] != left_out) files.push_back(numbers[file]);
    }
  }
  return part;
}

}  // namespace

FleetRequest fleet_of(const sim::World& world, const std::string& type, const Filter& filter) {
  FleetRequest fleet{.now = world.now, .filter = filter};
  for (std::size_t index = 0; index < world.tables.size(); ++index) {
    const sim::TableInfo& info = world.info(index);
    const sim::Table& table = world.tables[index];
    fleet.tables.push_back(
        {info.uuid, info.spec->database, info.spec->name, table.state->metadata.properties});
    for (const sim::OperationRow& row : table.optimizer->operations) {
      const TableNames names = row.names(info.names());
      fleet.operations.push_back(
          {info.uuid, std::string{names.database}, std::string{names.table}, type, row.operation});
    }
    for (const HistoryRow& row : table.optimizer->history) {
      fleet.history.push_back({info.uuid, type, row});
    }
  }
  return fleet;
}

VacuumRequest cleanup_of(const sim::World& world, std::size_t table, VacuumRequest asked) {
  const sim::TableState& state = *world.tables[table].state;
  const sim::Storage& storage = world.storage(table);
  const std::vector<sim::FileId> numbers =
      numbers_in_request(state, has_only_simulated_files(world, table));
  asked.table = renumbered(state.metadata, numbers);
  const bool is_whole = asked.table.pool.size() == numbers.size();
  std::ranges::copy_if(storage.listing(), std::back_inserter(asked.listing),
                       [&](const ListedFile& listed) {
                         const auto file = is_whole ? std::nullopt : state.file_at(listed.path);
                         return !file || numbers[*file] != left_out;
                       });
  asked.aliases = world.info(table).spec->aliases;
  asked.out_of_quota = !storage.has_room();
  return asked;
}

}  // namespace retsim
