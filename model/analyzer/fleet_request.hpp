#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analyzer/request.hpp"

namespace retsim {

// How a row names its table. An empty UUID is a null one.
struct TableNames {
  std::string_view uuid;
  std::string_view database;
  std::string_view table;
};

// Each that is present must match exactly.
struct Filter {
  std::optional<std::string> operation_type;
  std::optional<std::string> database;
  std::optional<std::string> table;
  std::optional<std::string> uuid;

  [[nodiscard]] bool admits(const TableNames& names) const {
    return (!database || *database == names.database) && (!table || *table == names.table) &&
           (!uuid || *uuid == names.uuid);
  }
  bool operator==(const Filter&) const = default;
};

struct FleetTable {
  std::string uuid;  // Empty for null.
  std::string database;
  std::string name;
  TableProperties properties;

  [[nodiscard]] TableNames names() const { return {uuid, database, name}; }
  bool operator==(const FleetTable&) const = default;
};

struct FleetOperation {
  std::string table_uuid;
  std::string database;  // These two are the table's names when the row was written.
  std::string table;
  std::string operation_type;
  Operation row;

  [[nodiscard]] TableNames names() const { return {table_uuid, database, table}; }
  bool operator==(const FleetOperation&) const = default;
};

struct FleetResult {
  std::string table_uuid;
  std::string operation_type;
  HistoryRow row;

  bool operator==(const FleetResult&) const = default;
};

// One analyzer pass over a small fleet held in memory.
struct FleetRequest {
  Instant now;
  std::vector<FleetTable> tables;
  std::vector<FleetOperation> operations;
  std::vector<FleetResult> history;
  Filter filter;

  bool operator==(const FleetRequest&) const = default;
};

// The rows of one table and one operation type.
ScheduleRequest rows_of(const FleetRequest& fleet, const FleetTable& table,
                        const std::string& operation_type);

struct Selection {
  std::string operation_type;
  std::string table_uuid;

  bool operator==(const Selection&) const = default;
  std::strong_ordering operator<=>(const Selection&) const = default;  // NOLINT(*-use-nullptr)
};

struct FleetReply {
  std::vector<Selection> scheduled;  // Sorted.
  std::uint64_t queries = 0;
  std::uint64_t rows = 0;

  bool operator==(const FleetReply&) const = default;
};

}  // namespace retsim
