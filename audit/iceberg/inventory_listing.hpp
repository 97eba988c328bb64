#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/iceberg/inventory_entry.hpp"
#include "audit/iceberg/local_copy.hpp"

namespace retsim::iceberg {

using Inventory = std::vector<InventoryEntry>;

// Gathers a table's share of an inventory that may cover a whole bucket, with paths as the table
// would spell them.
class Share {
 public:
  explicit Share(const LocalCopy& copy);

  // The resolved paths below which its files can be, unless they are relative to the table.
  [[nodiscard]] std::vector<std::string> folders() const;
  // Whether the path is spelt as one inside the location.
  [[nodiscard]] bool holds(std::string_view path) const;
  void add(InventoryEntry entry);
  // Whether the relative paths so far start at the table, and not at the bucket.
  [[nodiscard]] bool starts_at_table() const;
  // Empty if the inventory has nothing inside the location.
  Inventory entries() &&;

 private:
  std::string location_;
  std::string store_;
  std::string path_;  // Of the location: "/db/t".
  std::string key_;   // The same, from the bucket: "db/t".
  std::optional<std::string> local_root_;
  Inventory entries_;
  Inventory undecided_;  // Relative paths that may start at the table.
  bool starts_at_bucket_ = false;
  bool is_in_place_ = false;
};

// Turns the share's times into instants. Those without an offset are read in `zone`. With none,
// they go by the offset that the table's own manifest lists show or, failing that, as late as any
// zone allows; a note says which. Each file also gets the range of times that its entry allows.
Listing listing_of(Inventory share, const TableMetadata& table, const std::optional<Zone>& zone);

}  // namespace retsim::iceberg
