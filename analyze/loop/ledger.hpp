#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyze/loop/roster.hpp"
#include "base/parallel.hpp"
#include "model/analyzer/rules.hpp"

namespace retsim {

// The facts of every table of a roster, for one strategy. Operations are kept; history is folded
// into a fixed amount of state per table. Rows may arrive in any order and from any thread.
class Ledger {
 public:
  Ledger(const Roster& roster, const Strategy& strategy);

  // Each returns how many rows are of another type or table. All operations come first, then
  // close_operations(), then history.
  using Sees = std::function<bool(const TableNames& table, const TableNames& operation)>;
  std::size_t add(std::span<const OperationRecord> rows, const Sees& sees);
  void close_operations();
  std::size_t add(std::span<const HistoryRecord> rows);

  // The result's operations are kept in `scratch`.
  TableFacts facts_of(TableIndex table, Instant now, std::vector<OperationFacts>& scratch) const;
  // Requires that the table has at least `Strategy::strikes` failures.
  [[nodiscard]] bool has_simultaneous_failures(TableIndex table) const;
  // Compares 32-bit hashes, so a collision gives a false positive.
  [[nodiscard]] bool has_repeated_operation_id(TableIndex table) const;

 private:
  // An instant counted from before year 1, so that zeroed memory means "never".
  using Stamp = std::uint64_t;

  struct KeptOperation {
    TableIndex table;
    std::uint32_t id_hash;
    std::string_view id;
    OperationFacts facts;
  };

  void note_other_result(TableIndex table, const HistoryRecord& row);
  void note_id(TableIndex table, const HistoryRecord& row);
  void mark_reported(TableIndex table, std::string_view id, std::uint32_t id_hash);
  std::span<KeptOperation*> operations_of(TableIndex table) {
    return {operations_.data() + first_operation_[table],
            operations_.data() + first_operation_[table + 1]};
  }
  [[nodiscard]] std::span<Stamp> failures_of(TableIndex table) const {
    return {&failures_[table * failures_kept_], failures_kept_};
  }

  const Roster& roster_;
  const Strategy& strategy_;

  parallel::BriefMutex operations_mutex_;
  Arena operation_rows_;
  Arena operation_ids_;
  std::vector<KeptOperation*> operations_;  // Once closed, by table and then by the hash of the id.
  ZeroedArray<std::uint32_t> first_operation_;  // Table i's are from element i to element i + 1.

  std::size_t failures_kept_;
  ZeroedArray<Stamp> failures_;  // Newest first. Those before a success may be left out.
  ZeroedArray<Stamp> last_unknown_;
  ZeroedArray<Stamp> last_without_id_;
};

}  // namespace retsim
