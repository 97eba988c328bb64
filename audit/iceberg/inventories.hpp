#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audit/iceberg/inventory_listing.hpp"
#include "audit/iceberg/listed_tables.hpp"
#include "audit/iceberg/survey.hpp"

namespace retsim::iceberg {

struct InventoryOptions {
  // Each is a file or, if there is none by that name, a file inside every table's folder.
  std::vector<std::filesystem::path> files;
  std::optional<Zone> zone;
  DateOrder date_order = DateOrder::unknown;
  std::vector<std::string> covered;  // Folders that they list, even if they show nothing there.
};

// The saved listings of an audit, and each table's share of them. Everything throws Error.
class Inventories {
 public:
  explicit Inventories(InventoryOptions options);

  // Reads those that a fleet shares, in one pass however many tables there are.
  void deal_out(const std::vector<LocalCopy>& tables, ListedTables& others);
  // Once for each table.
  Listing listing_for(std::size_t index, const LocalCopy& copy, const TableMetadata& table,
                      Instant last_updated, const Aliases& aliases);

 private:
  struct Read {
    std::filesystem::path file;
    std::optional<Instant> taken_at;
    Survey survey;
  };

  InventoryOptions options_;
  std::vector<std::filesystem::path> unshared_;  // Read with each table.
  std::vector<std::shared_ptr<const Read>> shared_;
  std::vector<Inventory> dealt_;  // For each table of a fleet.
};

}  // namespace retsim::iceberg
