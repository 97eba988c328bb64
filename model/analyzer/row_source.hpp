#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/analyzer/fleet_request.hpp"

// The seam between the bulk loop and wherever the optimizer's three tables are kept.
namespace retsim {

// In these rows, text is borrowed until the sink returns, and empty text is null.
struct StatsRecord {
  TableNames names;
  std::string_view opt_in;     // The value of the property that was asked for.
  std::uint64_t position = 0;  // For RowSource::place_of_table.
  std::optional<Instant> updated_at;
};

struct OperationRecord {
  std::string_view id;
  TableNames names;
  std::string_view operation_type;
  OperationStatus status = OperationStatus::pending;
  Instant created_at;
  std::optional<Instant> scheduled_at;
};

struct HistoryRecord {
  std::string_view id;
  std::string_view table_uuid;
  std::string_view operation_type;
  ResultStatus status = ResultStatus::success;
  Instant at;
};

// Takes rows in batches, in any order, and from several threads at once.
template <typename Record>
using Sink = std::function<void(std::span<const Record>)>;

// A filter is a hint here: a source may deliver rows that it does not admit, because the loop
// checks each one again. Operations and history may be narrowed by type and UUID only, since a
// table's names can change. Every read throws Error at a bad row.
class RowSource {
 public:
  virtual ~RowSource() = default;

  virtual void read_tables(const Filter& filter, const std::string& opt_in_property,
                           const Sink<StatsRecord>& sink) = 0;
  virtual void read_operations(const Filter& filter, const Sink<OperationRecord>& sink) = 0;
  virtual void read_history(const Filter& filter, const Sink<HistoryRecord>& sink) = 0;

  // Statements sent or files scanned so far, counted where that happens.
  [[nodiscard]] virtual std::uint64_t queries() const = 0;
  // For an error message: "table_stats.csv:17".
  [[nodiscard]] virtual std::string place_of_table(std::uint64_t /*position*/) const {
    return "table_stats";
  }
};

}  // namespace retsim
