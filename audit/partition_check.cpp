#include "audit/partition_check.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "audit/file_values.hpp"
#include "base/text.hpp"

namespace retsim::audit {
namespace {

// MurmurHash3 for x86, 32 bits, with seed 0, as Iceberg's bucket transform specifies.
std::uint32_t compute_murmur3(std::string_view bytes) {
  std::uint32_t hash = 0;
  for (std::size_t offset = 0; offset < bytes.size(); offset += 4) {
    const std::string_view block = bytes.substr(offset, 4);
    std::uint32_t word = 0;
    for (std::size_t index = block.size(); index-- > 0;)
      word = word << 8U | static_cast<unsigned char>(block[index]);
    hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    if (block.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
  }
  hash ^= static_cast<std::uint32_t>(bytes.size());
  hash = (hash ^ hash >> 16U) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13U) * 0xc2b2ae35U;
  return hash ^ hash >> 16U;
}

std::int64_t compute_bucket(const Cell& value, ColumnType type, std::int64_t bucket_count) {
  std::string bytes;
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    const std::int64_t hashed =
        type == ColumnType::date ? Duration{*number} / std::chrono::days{1} : *number;
    for (unsigned shift = 0; shift < 64; shift += 8)
      bytes += static_cast<char>(static_cast<std::uint64_t>(hashed) >> shift);
  } else {
    bytes = std::get<std::string>(value);
  }
  return (compute_murmur3(bytes) & 0x7fffffffU) % bucket_count;
}

// A bound of text may be truncated and one of a timestamp rounded, unless the two are equal.
bool fits_bucket(const Range& bounds, ColumnType type, std::int64_t bucket_count,
                 const PartitionValue& bucket) {
  const bool may_be_inexact = type == ColumnType::text || type >= ColumnType::local_time;
  if (may_be_inexact && !bounds.is_exact()) return true;
  return bucket == PartitionValue{compute_bucket(bounds.least, type, bucket_count)} &&
         bucket == PartitionValue{compute_bucket(bounds.most, type, bucket_count)};
}

// Truncation leaves a prefix of the lower bound, and increments the last character of the upper.
bool fits_text_range(const Range& bounds, const Range& partition) {
  const auto& prefix = std::get<std::string>(partition.least);
  const auto& lower = std::get<std::string>(bounds.least);
  const auto& upper = std::get<std::string>(bounds.most);
  if (bounds.least > partition.most || bounds.most < partition.least) return false;
  if (lower < prefix && !prefix.starts_with(lower)) return false;
  if (bounds.most <= partition.most) return true;
  std::size_t last_character = upper.size() - 1;
  while (last_character > 0 && (static_cast<unsigned char>(upper[last_character]) & 0xc0U) == 0x80U)
    --last_character;
  return prefix.starts_with(std::string_view{upper}.substr(0, last_character)) &&
         prefix.size() >= upper.size() + (partition.is_exact() ? 1 : 0);
}

bool fits_range(const Range& bounds, const Range& partition, ColumnType type) {
  if (type == ColumnType::text) return fits_text_range(bounds, partition);
  if (type >= ColumnType::local_time && partition.is_exact()) {
    // ORC writers may round the bounds of a timestamp to milliseconds.
    const auto is_near = [&](const Cell& bound) {
      const auto [low, high] =
          std::minmax(std::get<std::int64_t>(bound), std::get<std::int64_t>(partition.least));
      return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) < 1000;
    };
    return is_near(bounds.least) && is_near(bounds.most);
  }
  return partition.least <= bounds.least && bounds.most <= partition.most;
}

std::optional<Range> decode_bounds(const ColumnStatistics& statistics, const Column& column) {
  if (!statistics.lower || !statistics.upper) return {};
  std::optional<Cell> lower = decode_bound(*statistics.lower, column);
  std::optional<Cell> upper = decode_bound(*statistics.upper, column);
  if (!lower || !upper) return {};
  return Range{std::move(*lower), std::move(*upper)};
}

std::string describe_values(const Range& range, const TimeColumn& column) {
  std::string least = in_quotes(to_text(column.value_of(range.least)));
  if (range.is_exact()) return least;
  return fmt::format("{} to {}", least, in_quotes(to_text(column.value_of(range.most))));
}

std::string describe_partition(const PartitionField& field, const PartitionValue& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  const auto* text = std::get_if<std::string>(&value);
  const std::string shown = number != nullptr ? std::to_string(*number)
                            : text != nullptr ? in_quotes(*text)
                                              : "null";
  return fmt::format("its partition value {}={} ({})", printable(field.name), shown,
                     printable(field.transform));
}

}  // namespace

std::string find_partition_contradiction(const Table& table, const TimeColumn& column,
                                         const ContentFile& file) {
  const ColumnStatistics& statistics = table.statistics.at(file.statistics);
  const std::optional<Range> bounds = decode_bounds(statistics, column.column);
  if (bounds && bounds->least > bounds->most)
    return fmt::format("its bounds, {}, contradict each other", describe_values(*bounds, column));

  const Partition& partition = table.partitions.at(file.partition);
  const std::vector<PartitionField>& fields = table.specs.at(partition.spec).fields;
  std::optional<Range> intersection;  // Of the fields so far.
  for (std::size_t index = 0; index < fields.size() && partition.is_read; ++index) {
    const PartitionField& field = fields[index];
    const PartitionValue& value = partition.values[index];
    if (field.source_id != column.column.id) continue;
    const auto bucket_count = parse_transform_argument(field.transform, "bucket");
    if (!bucket_count && !preserves_order(field, column.column)) continue;

    const bool is_null = std::holds_alternative<std::monostate>(value);
    if (statistics.nulls && std::cmp_not_equal(*statistics.nulls, is_null ? file.rows : 0)) {
      return fmt::format("{} contradicts its null count, {} of {} rows",
                         describe_partition(field, value), *statistics.nulls, file.rows);
    }
    const auto range = is_null ? std::nullopt : get_partition_range(field, value, column);
    if (bounds && (is_null || (range && !fits_range(*bounds, *range, column.type)) ||
                   (bucket_count && !fits_bucket(*bounds, column.type, *bucket_count, value)))) {
      return fmt::format("{} contradicts its bounds, {}", describe_partition(field, value),
                         describe_values(*bounds, column));
    }
    if (!range) continue;
    intersection = intersect(intersection.value_or(*range), *range);
    if (intersection->least > intersection->most)
      return describe_partition(field, value) + " contradicts another on the same column";
  }
  return "";
}

}  // namespace retsim::audit
