#pragma once

#include "model/analyzer/row_source.hpp"

namespace retsim {

// The rows of a fleet held in memory, which must outlive this. Each read counts as one query.
class MemorySource final : public RowSource {
 public:
  explicit MemorySource(const FleetRequest& fleet, std::optional<Instant> updated_at = {})
      : fleet_(fleet), updated_at_(updated_at) {}

  void read_tables(const Filter& filter, const std::string& opt_in_property,
                   const Sink<StatsRecord>& sink) override;
  void read_operations(const Filter& filter, const Sink<OperationRecord>& sink) override;
  void read_history(const Filter& filter, const Sink<HistoryRecord>& sink) override;
  [[nodiscard]] std::uint64_t queries() const override { return queries_; }

 private:
  const FleetRequest& fleet_;
  std::optional<Instant> updated_at_;  // Of every table.
  std::uint64_t queries_ = 0;
};

}  // namespace retsim
