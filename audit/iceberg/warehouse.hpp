#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "audit/iceberg/fleet_folder.hpp"
#include "audit/iceberg/inventories.hpp"
#include "audit/iceberg/manifests.hpp"
#include "audit/table.hpp"

namespace retsim::iceberg {

struct WarehouseOptions {
  InventoryOptions inventory;
  bool trust_metadata_file = false;  // It is current, whatever else the folder holds.
  std::vector<std::string> dropped;  // The UUIDs of tables whose files are garbage.
  // Also data files that a snapshot needs, whose age decides nothing.
  bool time_every_file = false;
  Progress progress = no_progress;
};

// The tables at a path: a metadata file, a table's folder, or a folder of tables. It only reads,
// and opens no data file. It must outlive the tables that it loads.
class Warehouse final : public audit::TableSource {
 public:
  // Throws Error if the path holds no table.
  Warehouse(const std::filesystem::path& path, WarehouseOptions options);

  [[nodiscard]] bool is_fleet() const override { return is_fleet_; }
  [[nodiscard]] std::vector<std::string> names() const override;
  audit::Table load(std::size_t index, const audit::Question& question) override;
  std::optional<audit::Table> load_previous(std::size_t index, const audit::Question& question,
                                            audit::Table current) override;
  // In a fleet. A view has no files to maintain.
  [[nodiscard]] const std::vector<std::string>& views() const { return fleet_.views; }

 private:
  void index_fleet(const std::filesystem::path& top);
  [[nodiscard]] LocalCopy make_local_copy(const FoundTable& found, const audit::Table& table) const;
  void read_with_folder(const LocalCopy& copy, Metadata& metadata, const Progress& progress);
  void add_fleet_neighbours(const Metadata& metadata, audit::Table& table) const;

  WarehouseOptions options_;
  Fleet fleet_;  // A single table is its only one.
  bool is_fleet_ = false;
  std::multimap<std::string, std::size_t> by_location_;  // Tables, by the path and a slash.
  Mounts mounts_;
  Inventories inventories_;
};

}  // namespace retsim::iceberg
