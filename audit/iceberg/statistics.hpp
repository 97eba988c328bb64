#pragma once

#include <map>
#include <optional>

#include "audit/iceberg/avro.hpp"
#include "audit/table.hpp"

namespace retsim::iceberg {

// Reads the bounds and null counts of a manifest's entries. Views the schema, and throws Error.
class StatisticsReader {
 public:
  explicit StatisticsReader(const AvroSchema& schema);

  [[nodiscard]] audit::ColumnStatistics of_column(AvroRecord entry, std::int64_t id) const;
  [[nodiscard]] std::map<std::int64_t, audit::ColumnStatistics> of_all(AvroRecord entry) const;

 private:
  // Iceberg stores a map from a column's id as an array of pairs.
  struct ColumnMap {
    std::size_t leaf = 0;
    const AvroSchema* pairs = nullptr;  // Null if the manifest has no such map.
    std::size_t key = 0;
    std::size_t value = 0;
  };

  static ColumnMap find_map(const AvroSchema& schema, std::int64_t id, const char* name,
                            std::int64_t key_id);
  // `into(id)` gives the statistics to fill in for that column, or null.
  template <typename Into>
  void read(AvroRecord entry, Into into) const;

  ColumnMap nulls_;
  ColumnMap lower_;
  ColumnMap upper_;
};

}  // namespace retsim::iceberg
