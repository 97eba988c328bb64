#pragma once

#include <cstdint>
#include <vector>

#include "audit/time_column.hpp"

// What a table's metadata shows of the values that each data file has in the retention column.
namespace retsim::audit {

// Both ends belong to it.
struct Range {
  Cell least;
  Cell most;

  [[nodiscard]] bool is_exact() const { return least == most; }
};

Range intersect(const Range& left, const Range& right);

// 8 for "truncate[8]" or "truncate(8)", if `name` is "truncate".
std::optional<std::int64_t> parse_transform_argument(std::string_view text, std::string_view name);
bool preserves_order(const PartitionField& field, const Column& column);
// The values that a non-null partition can hold. Nothing if the field's transform keeps no order.
std::optional<Range> get_partition_range(const PartitionField& field, const PartitionValue& value,
                                         const TimeColumn& column);

enum class Nulls : std::uint8_t { none, some, all, unknown };

struct PartitionValues {
  Range range;  // What it can hold.
  Nulls nulls = Nulls::unknown;
  bool is_ordered = false;   // Some field keeps the column's order, as a bucket does not.
  bool has_deletes = false;  // A delete file may have removed any of its rows.

  [[nodiscard]] bool is_wholly_before(const Cell& cutoff) const {
    return nulls == Nulls::none && range.most < cutoff;
  }
};

enum class RowsFate : std::uint8_t { stay, go, some_go, undecided };

struct FileValues {
  Range lowest;  // Where its least value lies. It is exact unless a bound is absent or cut short.
  Range highest;
  Nulls nulls = Nulls::unknown;
  bool has_deletes = false;
  // The length of a bound that is either a malformed label, or one that an earlier mode of metrics
  // cut short. The ranges allow for both.
  std::optional<std::size_t> unexplained_length;

  // The two questions that Iceberg asks of a file, for the condition `column < cutoff`.
  [[nodiscard]] bool may_match(const Cell& cutoff) const {
    return nulls != Nulls::all && lowest.least < cutoff;
  }
  [[nodiscard]] bool must_match(const Cell& cutoff) const {
    return nulls == Nulls::none && highest.most < cutoff;
  }
  // What deleting by that condition does to the file's rows.
  [[nodiscard]] RowsFate fate_at(const Cell& cutoff) const;
};

// Views the table and the column.
class ValueReader {
 public:
  ValueReader(const Table& table, const TimeColumn& column);

  [[nodiscard]] const PartitionValues& of_partition(std::uint32_t index) const {
    return partitions_.at(index);
  }
  [[nodiscard]] FileValues of_file(const ContentFile& file) const;

 private:
  [[nodiscard]] PartitionValues read(const Partition& partition) const;
  [[nodiscard]] bool may_be_cut_short(const std::string& bound) const;
  [[nodiscard]] bool is_part_of_label(const std::string& text) const;
  void note_delete_files();

  const Table& table_;
  const TimeColumn& column_;
  std::size_t longest_bound_;  // In characters, by the table's properties.
  std::vector<PartitionValues> partitions_;
};

// The flag that says that the column's bounds were cut to this length.
std::string metrics_flag(const Column& column, std::size_t length);

// A bound as a manifest stores it. Nothing if its size does not fit the column's type.
std::optional<Cell> decode_bound(const std::string& bytes, const Column& column);

}  // namespace retsim::audit
