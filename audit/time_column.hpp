#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "audit/findings.hpp"
#include "model/policies.hpp"

// The column that a table's retention policy reads, and how the partitions relate to it.
namespace retsim::audit {

enum class ColumnType : std::uint8_t { text, int32, int64, date, local_time, instant };

// A value of the column: text, a number, or a date or time as microseconds since 1970.
using Cell = std::variant<std::int64_t, std::string>;

struct TimeColumn {
  Column column;
  ColumnType type = ColumnType::instant;
  RetentionColumn retention;  // As the reference reads it. Its width is that of the newest spec.
  // As the policy states it. The two differ if it gives a pattern for a column of dates or times.
  RetentionColumn stated;

  [[nodiscard]] bool holds_labels() const { return retention.kind == ColumnKind::label; }
  // Less and greater than every value.
  [[nodiscard]] Cell least() const;
  [[nodiscard]] Cell most() const;
  // Nothing for a label that a column of numbers cannot hold.
  [[nodiscard]] std::optional<Cell> cell_of(const ColumnValue& value) const;
  [[nodiscard]] ColumnValue value_of(const Cell& cell) const;
};

// Nothing if it can hold neither times nor labels.
std::optional<ColumnType> type_of(const Column& column);

// The column that the policy names, or else the source of the time partition. Throws Error.
TimeColumn time_column(const Table& table, const StoredRetention& policy);

// The period of one of the field's partitions. Nothing if it does not divide the column by time.
std::optional<Unit> width_of(const PartitionField& field, const Column& column);
// Iceberg counts a partition's periods from 1970.
WallClock start_of(std::int64_t value, Unit width, const Column& column);

// The partition's name, value and width on that column. Where it has no value, its verdict too.
PartitionFate project(const Table& table, const TimeColumn& column, const Partition& partition);

// The true instant at which a cutoff or a partition's edge lies, if it reads as a time.
std::optional<Instant> instant_of(const ColumnValue& value, const RetentionRequest& request);

}  // namespace retsim::audit
