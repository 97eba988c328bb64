#include "sim/world.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "model/vacuum/path.hpp"
#include "sim/job.hpp"
#include "sim/rows.hpp"

namespace retsim::sim {
namespace {

std::string location_of(const TableSpec& table) {
  return table.metadata.location.empty() ? default_location(table) : table.metadata.location;
}

std::size_t storage_holding(const Layout& layout, std::size_t table, std::string_view path) {
  const std::size_t own = layout.tables[table].storage;
  const std::vector<StorageInfo>& storages = layout.storages;
  if (storages.size() == 1) return own;
  if (path.starts_with(storages[own].root) && path.find("/..") == std::string_view::npos)
    return own;
  const std::string identity = file_identity(path);
  const auto after = std::ranges::upper_bound(storages, identity, {}, &StorageInfo::root);
  if (after == storages.begin() || !identity.starts_with(std::prev(after)->root)) return own;
  return static_cast<std::size_t>(std::prev(after) - storages.begin());
}

void add_borrowers(Layout& layout) {
  for (std::size_t table = 0; table < layout.tables.size(); ++table) {
    for (const Snapshot& snapshot : layout.tables[table].spec->metadata.snapshots) {
      for (const std::string& path : snapshot.files) {
        const std::size_t storage = storage_holding(layout, table, path);
        std::vector<std::size_t>& users = layout.storages[storage].users;
        if (storage != layout.tables[table].storage && users.back() != table) {
          users.push_back(table);
        }
      }
    }
  }
}

// Tables whose locations are equal or nested get one storage.
Layout lay_out(const std::vector<TableSpec>& tables) {
  std::vector<std::pair<std::string, std::size_t>> folders;
  folders.reserve(tables.size());
  for (std::size_t index = 0; index < tables.size(); ++index) {
    folders.emplace_back(absolute_path("", file_identity(location_of(tables[index]))), index);
  }
  std::ranges::sort(folders);
  Layout layout{.tables = std::vector<TableInfo>(tables.size())};
  for (std::size_t first = 0; first < folders.size();) {
    StorageInfo storage{.root = folders[first].first};
    while (first < folders.size() && folders[first].first.starts_with(storage.root)) {
      storage.users.push_back(folders[first++].second);
    }
    for (const std::size_t index : storage.users) {
      layout.tables[index] = {&tables[index], uuid_of(tables[index]), layout.storages.size(),
                              storage.users};
    }
    layout.storages.push_back(std::move(storage));
  }
  add_borrowers(layout);
  return layout;
}

// The rows that a scenario states are committed, each when it happened or else at the start.
void add_rows(const TableSpec& spec, Instant start, TableState& table) {
  if (spec.rows.empty()) return;
  // Tables in one location must not give their manifests one name.
  const std::string suffix = table.metadata.neighbours.empty() ? "" : '-' + spec.name;
  Change change{.id = free_id(table, first_snapshot + suffix),
                .at = start_of_year_1,
                .rows = make_rows(spec, table, spec.rows, spec.name)};
  change.added = files_holding(change.rows);
  for (Row& row : change.rows) {
    change.at = std::max(change.at, std::min(row.happened_at.value_or(start), start));
    row.id = Fingerprint{}.add(row.id).value();  // A writer may be named as its table is.
  }
  apply_updates(table, request_for(table, std::move(change)).updates, spec.catalog);
}

TableState first_state(const World& world, std::size_t index) {
  const TableSpec& spec = *world.info(index).spec;
  TableState table;
  table.metadata = spec.metadata;
  table.column = {spec.column, spec.pattern};
  table.metadata.location = location_of(spec);
  table.metadata.properties = default_properties();
  table.apply(spec.settings);
  for (const std::size_t other : world.info(index).tables_on_storage) {
    if (other != index) table.metadata.neighbours.push_back({world.info(other).spec->name});
  }
  table.state_history(std::exchange(table.metadata.snapshots, {}));
  add_rows(spec, world.now, table);
  return table;
}

// What a table refers to exists, whether or not the scenario lists it among its files.
void store_files(World& world, std::size_t index) {
  const TableInfo& info = world.info(index);
  const TableState& state = *world.tables[index].state;
  const TableMetadata& table = state.metadata;
  const Instant start = world.now;
  const auto provide = [&](const std::string& path, Instant at) {
    Storage& storage = world.storages[world.storage_index(index, path)].edit();
    storage.learn_spelling(path);
    std::string listed = info.listed(path, table.location);
    storage.learn_spelling(listed);
    if (storage.find(listed) == nullptr) storage.put({std::move(listed), at});
  };
  world.edit_storage(index).learn_spelling(table.location);
  world.edit_storage(index).learn_spelling(info.spec->listed_as);
  std::vector<bool> is_provided(table.pool.size());
  for (const Snapshot& snapshot : table.snapshots) {
    for (const FileId file : state.files(&snapshot)) {
      if (!is_provided[file]) provide(state.path(file), snapshot.at);
      is_provided[file] = true;
    }
  }
  for (const std::string& path : table.metadata_files) provide(path, start);
  for (const Neighbour& neighbour : table.neighbours) {
    for (const std::string& path : neighbour.files) provide(path, start);
  }
}

OptimizerRows first_rows(const TableSpec& spec) {
  OptimizerRows optimizer{spec.operations, spec.history};
  for (std::size_t index = 0; index < optimizer.operations.size(); ++index) {
    Operation& operation = optimizer.operations[index].operation;
    // A scheduler claims a row by its id. But a row with an id no longer matches a result without
    // one.
    const bool has_later_result = std::ranges::any_of(
        optimizer.history, [&](const HistoryRow& row) { return row.at >= operation.created_at; });
    if (!operation.id && operation.status == OperationStatus::pending && !has_later_result) {
      operation.id = "pending-" + std::to_string(index + 1);
    }
  }
  return optimizer;
}

}  // namespace

std::string TableInfo::listed(const std::string& path, const std::string& location) const {
  if (spec->listed_as.empty()) return path;
  return absolute_path(relative_path(path, location), spec->listed_as);
}

World::World(const Scenario& source)
    : scenario(&source),
      layout(std::make_shared<const Layout>(lay_out(source.tables))),
      now(source.timeline.at(0).at) {
  assert(!source.tables.empty());
  assert(std::ranges::is_sorted(source.timeline, {}, &Event::at));
  assert(source.skew_bound >= Duration{} && source.job_limit >= Duration{});
  for (std::size_t index = 0; index < source.tables.size(); ++index) {
    const TableSpec& spec = source.tables[index];
    while (storages.size() <= info(index).storage) storages.emplace_back(Storage{});
    Storage& files = edit_storage(index);
    if (spec.settings.quota) files.set_quota(*spec.settings.quota);
    for (const ListedFile& file : spec.files) {
      files.learn_spelling(file.path);
      files.put(file);
    }
    tables.push_back({Shared{first_state(*this, index)}, Shared{first_rows(spec)}});
  }
  for (std::size_t index = 0; index < tables.size(); ++index) store_files(*this, index);
}

std::size_t World::storage_index(std::size_t table, std::string_view path) const {
  return storage_holding(*layout, table, path);
}

std::string World::short_path(std::size_t table, const std::string& path) const {
  const std::string& listed_as = info(table).spec->listed_as;
  const std::string relative = relative_path(path, tables[table].state->metadata.location);
  return listed_as.empty() ? relative : relative_path(relative, listed_as);
}

bool World::wants_maintenance(std::size_t table, const Strategy& strategy) const {
  const TableProperties& properties = tables[table].state->metadata.properties;
  const auto opt_in = properties.find(strategy.opt_in_property);
  return !info(table).uuid.empty() && opt_in != properties.end() &&
         opt_in->second == opted_in_value;
}

Job& World::edit_job(std::size_t job) {
  std::shared_ptr<Job>& shared = jobs.at(job);
  if (shared.use_count() > 1) shared = shared->clone();
  return *shared;
}

std::uint64_t World::fingerprint() const {
  Fingerprint hash;
  for (const Table& table : tables)
    hash.add(table.state.fingerprint(), table.optimizer.fingerprint());
  for (const Shared<Storage>& files : storages) hash.add(files.fingerprint());
  std::uint64_t all_jobs = 0;
  for (const std::shared_ptr<Job>& job : jobs) {
    if (!job->has_ended()) all_jobs += job->fingerprint();
  }
  return hash.add(all_jobs, now).value();
}

void step(World& world, std::size_t job, Fault fault, const Rules& rules, Journal& journal) {
  Job& actor = world.edit_job(job);
  const Shared<TableState>& table = world.tables.at(actor.table()).state;
  const std::uint64_t version = table->version;
  const Instant now = world.now;
  StepContext context{world, rules, journal, fault};
  actor.step(context);
  // A step takes no time, commits at most once, and leaves its job where it was.
  assert(world.now == now);
  assert(table->version == version || table->version == version + 1);
  assert(world.jobs.at(job).get() == &actor);
}

void advance_clock(World& world, Instant to, const Rules& rules, Journal& journal) {
  assert(to >= world.now);
  std::erase_if(world.jobs, [](const std::shared_ptr<Job>& job) { return job->has_ended(); });
  for (;;) {
    const auto first = std::ranges::min_element(world.jobs, {}, &Job::deadline);
    if (first == world.jobs.end() || (*first)->deadline() > to) break;
    world.now = std::max(world.now, (*first)->deadline());
    step(world, static_cast<std::size_t>(first - world.jobs.begin()), Fault::crash, rules, journal);
    assert((*first)->has_ended());
    world.jobs.erase(first);
  }
  world.now = to;
}

}  // namespace retsim::sim
