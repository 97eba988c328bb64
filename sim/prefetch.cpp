#include "sim/prefetch.hpp"

#include <algorithm>

#include "base/prefetch.hpp"

namespace retsim::sim {
namespace {

constexpr std::size_t most_tables_in_cache = 64;

template <typename... Lists>
void prefetch_items(const Lists&... lists) {
  constexpr std::size_t most_bytes = 2'048;
  (prefetch(static_cast<const void*>(lists.data()),
            std::min(lists.size() * sizeof(lists[0]), most_bytes)),
   ...);
}

void prefetch_heads(const World& world, std::size_t table) {
  prefetch(&*world.tables[table].state, sizeof(TableState));
  prefetch(&*world.tables[table].optimizer, sizeof(OptimizerRows));
  prefetch(&world.storage(table), sizeof(Storage));
  prefetch(world.info(table).spec, sizeof(TableSpec));
}

void prefetch_lists(const World& world, std::size_t table, Verb verb) {
  const OptimizerRows& optimizer = *world.tables[table].optimizer;
  if (verb == Verb::analyze || verb == Verb::work) {
    prefetch_items(optimizer.operations, optimizer.history);
  }
  if (verb == Verb::analyze) return;
  const TableState& state = *world.tables[table].state;
  const TableMetadata& metadata = state.metadata;
  prefetch_items(metadata.location, metadata.snapshots, metadata.manifests, metadata.pool,
                 state.rows, world.storage(table).listing());
}

void prefetch_files(const World& world, std::size_t table, Verb verb) {
  const TableState& state = *world.tables[table].state;
  for (const auto& [key, value] : state.metadata.properties) prefetch_items(key);
  if (verb == Verb::analyze) return;
  for (const Snapshot& snapshot : state.metadata.snapshots) prefetch_items(snapshot.manifests);
  for (const Manifest& manifest : state.metadata.manifests) prefetch_items(manifest.pooled);
  for (const std::string& path : state.metadata.pool) prefetch_items(path);
  for (const ListedFile& file : world.storage(table).listing()) prefetch_items(file.path);
  if (verb == Verb::work) return;
  for (const Row* row : state.rows) prefetch(row, sizeof(Row));
}

}  // namespace

// Each stage reads what the one before it asked for, a turn earlier.
void prefetch_after(const World& world, std::size_t table, Verb verb) {
  if (world.tables.size() <= most_tables_in_cache || table + 3 >= world.tables.size()) return;
  prefetch_heads(world, table + 3);
  prefetch_lists(world, table + 2, verb);
  prefetch_files(world, table + 1, verb);
}

}  // namespace retsim::sim
