#include "audit/file_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "audit/labels.hpp"
#include "base/text.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::audit {
namespace {

constexpr std::size_t usual_longest_bound = 16;

std::size_t characters_in(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; }));
}

std::size_t longest_bound_of(const TableProperties& properties, const Column& column) {
  std::string_view mode =
      property::text(properties, "write.metadata.metrics.column." + column.name);
  if (mode.empty()) mode = property::text(properties, "write.metadata.metrics.default");
  const std::optional<std::int64_t> longest =
      parse_transform_argument(lower_case(mode), "truncate");
  return longest ? static_cast<std::size_t>(*longest) : usual_longest_bound;
}

// No UTF-8 has the byte 0xff.
Range starting_with(const std::string& start) { return {start, start + '\xff'}; }

Range period_of(std::int64_t value, Unit width, const TimeColumn& column) {
  const WallClock start = start_of(value, width, column.column);
  const Unit step = column.type == ColumnType::date ? Unit::day : Unit::microsecond;
  const WallClock last = std::max(start, add_periods(add_periods(start, 1, width), -1, step));
  return {start.time_since_epoch().count(), last.time_since_epoch().count()};
}

Nulls nulls_in(const ContentFile& file, const ColumnStatistics& statistics) {
  if (!statistics.nulls) return Nulls::unknown;
  if (*statistics.nulls == 0) return Nulls::none;
  return std::cmp_equal(*statistics.nulls, file.rows) ? Nulls::all : Nulls::some;
}

}  // namespace

Range intersect(const Range& left, const Range& right) {
  return {std::max(left.least, right.least), std::min(left.most, right.most)};
}

std::optional<std::int64_t> parse_transform_argument(std::string_view text, std::string_view name) {
  if (!text.starts_with(name) || text.size() < name.size() + 3) return {};
  const auto argument = parse_integer(text.substr(name.size() + 1, text.size() - name.size() - 2));
  return argument > 0 ? argument : std::nullopt;
}

bool preserves_order(const PartitionField& field, const Column& column) {
  return field.transform == "identity" || parse_transform_argument(field.transform, "truncate") ||
         width_of(field, column);
}

std::optional<Range> get_partition_range(const PartitionField& field, const PartitionValue& value,
                                         const TimeColumn& column) {
  const auto* number = std::get_if<std::int64_t>(&value);
  if ((number == nullptr) != (column.type == ColumnType::text)) return {};
  if (const auto width = width_of(field, column.column)) return period_of(*number, *width, column);
  const Cell cell = number != nullptr ? Cell{*number} : Cell{std::get<std::string>(value)};
  if (field.transform == "identity") return Range{cell, cell};
  const std::optional<std::int64_t> width = parse_transform_argument(field.transform, "truncate");
  if (!width) return {};
  if (number != nullptr) return Range{cell, std::min(*number, INT64_MAX - *width) + *width - 1};
  const auto& start = std::get<std::string>(value);
  return std::cmp_less(characters_in(start), *width) ? Range{cell, cell} : starting_with(start);
}

RowsFate FileValues::fate_at(const Cell& cutoff) const {
  if (!may_match(cutoff)) return RowsFate::stay;
  if (must_match(cutoff)) return RowsFate::go;
  const bool one_goes = lowest.most < cutoff;
  const bool one_stays = highest.least >= cutoff || nulls == Nulls::some;
  return one_goes && one_stays && !has_deletes ? RowsFate::some_go : RowsFate::undecided;
}

ValueReader::ValueReader(const Table& table, const TimeColumn& column)
    : table_(table),
      column_(column),
      longest_bound_(longest_bound_of(table.state.table.properties, column.column)) {
  partitions_.reserve(table.partitions.size());
  for (const Partition& partition : table.partitions) partitions_.push_back(read(partition));
  note_delete_files();
}

PartitionValues ValueReader::read(const Partition& partition) const {
  PartitionValues values{{column_.least(), column_.most()}};
  const std::vector<PartitionField>& fields = table_.specs.at(partition.spec).fields;
  for (std::size_t at = 0; at < fields.size() && partition.is_read; ++at) {
    const PartitionField& field = fields[at];
    if (field.source_id != column_.column.id) continue;
    const bool is_ordered = preserves_order(field, column_.column);
    if (!is_ordered && !field.transform.starts_with("bucket")) continue;
    const bool is_null = std::holds_alternative<std::monostate>(partition.values[at]);
    values.nulls = is_null ? Nulls::all : Nulls::none;
    values.is_ordered = values.is_ordered || is_ordered;
    if (is_null) continue;
    if (const auto range = get_partition_range(field, partition.values[at], column_))
      values.range = intersect(values.range, *range);
  }
  return values;
}

// A delete file applies to its own partition or, if its spec has no fields, perhaps to all.
void ValueReader::note_delete_files() {
  bool applies_to_all = false;
  for (const std::uint32_t manifest : current_snapshot(table_).manifests) {
    bool has_vectors = false;
    for (const std::uint32_t index : table_.state.table.manifests[manifest].pooled) {
      const ContentFile& file = table_.contents[index];
      if (file.is_data) continue;
      partitions_[file.partition].has_deletes = true;
      has_vectors = has_vectors || table_.state.table.pool[index].ends_with(".puffin");
      const PartitionSpec& spec = table_.specs.at(table_.partitions[file.partition].spec);
      const auto is_void = [](const PartitionField& field) { return field.transform == "void"; };
      applies_to_all = applies_to_all || std::ranges::all_of(spec.fields, is_void);
    }
    // One Puffin file holds deletion vectors of many partitions, and the pool records only one.
    if (!has_vectors) continue;
    for (const std::uint32_t partition : table_.partitions_by_manifest.at(manifest))
      partitions_[partition].has_deletes = true;
  }
  if (!applies_to_all) return;
  for (PartitionValues& partition : partitions_) partition.has_deletes = true;
}

bool ValueReader::may_be_cut_short(const std::string& bound) const {
  const std::size_t length = characters_in(bound);
  return (length == longest_bound_ || length == usual_longest_bound) &&
         !time_of_label(column_.retention.pattern, bound);
}

bool ValueReader::is_part_of_label(const std::string& text) const {
  const Pattern& pattern = column_.retention.pattern;
  return !time_of_label(pattern, text) && can_start_label(pattern, text);
}

FileValues ValueReader::of_file(const ContentFile& file) const {
  const PartitionValues& partition = partitions_.at(file.partition);
  const ColumnStatistics& statistics = table_.statistics.at(file.statistics);
  FileValues unbounded{
      partition.range, partition.range,
      partition.nulls == Nulls::unknown ? nulls_in(file, statistics) : partition.nulls,
      partition.has_deletes};
  if (!statistics.lower || !statistics.upper || partition.range.is_exact()) return unbounded;
  const std::optional<Cell> lower = decode_bound(*statistics.lower, column_.column);
  const std::optional<Cell> upper = decode_bound(*statistics.upper, column_.column);
  if (!lower || !upper) return unbounded;

  // Iceberg cuts a long bound short, and then raises the last character of an upper one.
  Range lowest{*lower, *lower};
  Range highest{*upper, *upper};
  FileValues values = unbounded;
  if (column_.type == ColumnType::text && *lower < *upper) {
    const std::size_t longest =
        std::max(characters_in(*statistics.lower), characters_in(*statistics.upper));
    const auto is_cut = [&](const std::string& bound, const std::string& start) {
      if (may_be_cut_short(bound)) return true;
      if (characters_in(bound) < longest || !is_part_of_label(start)) return false;
      values.unexplained_length = longest;
      return true;
    };
    std::string lowered = *statistics.upper;
    --lowered.back();
    if (is_cut(*statistics.lower, *statistics.lower)) lowest = starting_with(*statistics.lower);
    if (is_cut(*statistics.upper, lowered)) highest.least = lowered;
  }
  values.lowest = intersect(values.lowest, {lowest.least, std::min(lowest.most, *upper)});
  values.highest = intersect(values.highest, {std::max(highest.least, *lower), highest.most});
  const bool contradicts_partition =
      values.lowest.least > values.lowest.most || values.highest.least > values.highest.most;
  return contradicts_partition ? unbounded : values;
}

std::string metrics_flag(const Column& column, std::size_t length) {
  return printable(shell_flag(
      "--property",
      fmt::format("write.metadata.metrics.column.{}=truncate({})", column.name, length)));
}

std::optional<Cell> decode_bound(const std::string& bytes, const Column& column) {
  if (column.type == "string") return bytes;
  if (bytes.size() != 4 && bytes.size() != 8) return {};
  std::uint64_t bits = 0;
  for (std::size_t at = bytes.size(); at-- > 0;)
    bits = bits << 8U | static_cast<unsigned char>(bytes[at]);
  // Older files keep the four bytes of an int that became a long, or a date that became a time.
  const bool is_short = bytes.size() == 4;
  const std::int64_t number =
      is_short ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
  if (column.type == "int" || column.type == "long") return number;
  return start_of(number, is_short ? Unit::day : Unit::microsecond, column)
      .time_since_epoch()
      .count();
}

}  // namespace retsim::audit
