#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/rules.hpp"
#include "sim/catalog.hpp"
#include "sim/fingerprint.hpp"
#include "sim/optimizer.hpp"
#include "sim/storage.hpp"

namespace retsim::sim {

class Job;
class Journal;

// What never changes about a table.
struct TableInfo {
  const TableSpec* spec = nullptr;
  std::string uuid;
  std::size_t storage = 0;
  std::vector<std::size_t> tables_on_storage;  // This one included.

  [[nodiscard]] TableNames names() const { return {uuid, spec->database, spec->name}; }
  // A path of the table's metadata as the storage spells it.
  [[nodiscard]] std::string listed(const std::string& path, const std::string& location) const;
};

// What never changes about a storage.
struct StorageInfo {
  std::string root;                // The outermost location on it, with a last slash.
  std::vector<std::size_t> users;  // The tables on it, and those that refer to its files.
};

struct Layout {
  std::vector<TableInfo> tables;
  std::vector<StorageInfo> storages;  // Sorted by root.
};

struct Table {
  Shared<TableState> state;
  Shared<OptimizerRows> optimizer;
};

// The whole state at one instant. A copy is cheap, and changing it leaves the original as it was.
struct World {
  // At the scenario's first event. The scenario must outlive the world and its copies.
  explicit World(const Scenario& source);

  const Scenario* scenario;
  std::shared_ptr<const Layout> layout;
  Instant now;  // The true time, which a job's clock may not show.
  std::vector<Table> tables;
  std::vector<Shared<Storage>> storages;
  std::vector<std::shared_ptr<Job>> jobs;

  [[nodiscard]] const TableInfo& info(std::size_t table) const { return layout->tables[table]; }
  [[nodiscard]] const Storage& storage(std::size_t table) const {
    return *storages[info(table).storage];
  }
  Storage& edit_storage(std::size_t table) { return storages[info(table).storage].edit(); }
  // Where a file is that the table names: on its own storage, unless it lies in another's location.
  [[nodiscard]] std::size_t storage_index(std::size_t table, std::string_view path) const;
  // Null if it does not exist.
  [[nodiscard]] const ListedFile* find_file(std::size_t table, std::string_view path) const {
    return storages[storage_index(table, path)]->find(path);
  }
  // Relative to the table's location, whichever way it is spelt.
  [[nodiscard]] std::string short_path(std::size_t table, const std::string& path) const;
  // Whether it has opted in, and has a UUID by which the analyzer can know it.
  [[nodiscard]] bool wants_maintenance(std::size_t table, const Strategy& strategy) const;
  // Copies the job first if another world shares it.
  Job& edit_job(std::size_t job);
  // The order of the jobs makes no difference to it.
  [[nodiscard]] std::uint64_t fingerprint() const;
};

// The only ways in which a world changes, for replay, seeded simulation and search alike.

// One job takes its next step, which `fault` strikes. Jobs keep their indexes, ended or not.
void step(World& world, std::size_t job, Fault fault, const Rules& rules, Journal& journal);
// Time passes, which kills the launched jobs that reach their limit. Ended jobs are forgotten.
void advance_clock(World& world, Instant to, const Rules& rules, Journal& journal);

}  // namespace retsim::sim
