#pragma once

#include <string>
#include <utility>

#include "model/analyzer/row_source.hpp"

namespace retsim::optimizer {

// Corrects for overlapping exports. It drops copies of a failed result, which would count twice
// towards the breaker; a copy of any other result changes no decision. Its memory grows with the
// number of failed results and operations. Throws Error if rows conflict or lack an id to compare.
class DeduplicatingSource final : public RowSource {
 public:
  DeduplicatingSource(RowSource& source, std::string description)
      : source_(source), description_(std::move(description)) {}

  void read_tables(const Filter& filter, const std::string& opt_in_property,
                   const Sink<StatsRecord>& sink) override {
    source_.read_tables(filter, opt_in_property, sink);
  }
  void read_operations(const Filter& filter, const Sink<OperationRecord>& sink) override;
  void read_history(const Filter& filter, const Sink<HistoryRecord>& sink) override;

  [[nodiscard]] std::uint64_t queries() const override { return source_.queries(); }
  [[nodiscard]] std::string place_of_table(std::uint64_t position) const override {
    return source_.place_of_table(position);
  }

 private:
  RowSource& source_;
  std::string description_;
};

}  // namespace retsim::optimizer
