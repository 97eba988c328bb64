#pragma once

#include <filesystem>

#include "audit/iceberg/inventory_entry.hpp"

namespace retsim::iceberg {

// Streams a storage listing that someone saved: CSV, S3 Inventory, or the output of a listing
// command. The content tells which. A folder stands for the part files that Spark wrote into it.
// Returns when the listing was taken, if it says. Throws Error, naming the file and the line.
std::optional<Instant> read_inventory(const std::filesystem::path& file, DateOrder order,
                                      const TakeEntry& take);

}  // namespace retsim::iceberg
