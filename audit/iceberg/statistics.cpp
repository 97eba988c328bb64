#include "audit/iceberg/statistics.hpp"

namespace retsim::iceberg {

StatisticsReader::ColumnMap StatisticsReader::find_map(const AvroSchema& schema, std::int64_t id,
                                                       const char* name, std::int64_t key_id) {
  const std::optional<std::size_t> leaf = schema.find(id, name);
  const AvroSchema* pairs = leaf ? schema.leaves[*leaf].items.get() : nullptr;
  if (!leaf || pairs == nullptr) return {};
  const std::optional<std::size_t> key = pairs->find(key_id, "key");
  const std::optional<std::size_t> value = pairs->find(key_id + 1, "value");
  return key && value ? ColumnMap{*leaf, pairs, *key, *value} : ColumnMap{};
}

StatisticsReader::StatisticsReader(const AvroSchema& schema)
    : nulls_(find_map(schema, 110, "data_file.null_value_counts", 121)),
      lower_(find_map(schema, 125, "data_file.lower_bounds", 126)),
      upper_(find_map(schema, 128, "data_file.upper_bounds", 129)) {}

template <typename Into>
void StatisticsReader::read(AvroRecord entry, Into into) const {
  for (const ColumnMap* map : {&nulls_, &lower_, &upper_}) {
    if (map->pairs == nullptr) continue;
    const auto take_pair = [&](AvroRecord pair) {
      const auto* id = std::get_if<std::int64_t>(&pair[map->key]);
      audit::ColumnStatistics* statistics = id != nullptr ? into(*id) : nullptr;
      if (statistics == nullptr) return;
      const auto* count = std::get_if<std::int64_t>(&pair[map->value]);
      const auto* bound = std::get_if<std::string_view>(&pair[map->value]);
      if (map == &nulls_ && count != nullptr && *count >= 0) statistics->nulls = *count;
      if (map == &lower_ && bound != nullptr) statistics->lower = *bound;
      if (map == &upper_ && bound != nullptr) statistics->upper = *bound;
    };
    for_each_item(*map->pairs, entry[map->leaf], std::cref(take_pair));
  }
}

audit::ColumnStatistics StatisticsReader::of_column(AvroRecord entry, std::int64_t id) const {
  audit::ColumnStatistics statistics;
  read(entry, [&](std::int64_t column) { return column == id ? &statistics : nullptr; });
  return statistics;
}

std::map<std::int64_t, audit::ColumnStatistics> StatisticsReader::of_all(AvroRecord entry) const {
  std::map<std::int64_t, audit::ColumnStatistics> all;
  read(entry, [&](std::int64_t column) { return &all[column]; });
  return all;
}

}  // namespace retsim::iceberg
