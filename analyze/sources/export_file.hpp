#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "analyze/sources/export_dialect.hpp"
#include "analyze/sources/text_source.hpp"

namespace retsim::optimizer {

// Reads the files of one table's export, each on every core, in constant memory.
class ExportScanner {
 public:
  // Updates `dialect_state`, even if a read throws.
  ExportScanner(const Scan& scan, DialectState& dialect_state)
      : scan_(scan), dialect_state_(dialect_state) {}

  // A row's position is its offset plus `first_position`. `progress` is given the bytes read from
  // disk. Throws BadRow for the first bad row of the file.
  void read(const std::filesystem::path& path, std::uint64_t first_position,
            const std::function<void(std::uint64_t)>& progress);

 private:
  const Scan& scan_;
  DialectState& dialect_state_;
  std::vector<Batch*> batches_;  // One for each core.
};

// "table_stats.csv:17", for the offset of a row.
std::string place_in_export(const std::filesystem::path& path, std::uint64_t offset);

}  // namespace retsim::optimizer
