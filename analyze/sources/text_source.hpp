#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analyze/sources/batch.hpp"
#include "analyze/sources/source.hpp"

namespace retsim::optimizer {

// One read of one table.
struct Scan {
  struct Condition {
    Field field;
    std::string value;
  };

  const Schema& schema;
  std::vector<Condition> conditions;  // Rows that fail one may be left out.
  // Call once for each reading thread, from one thread. The batches belong to the caller of scan().
  std::function<Batch&()> new_batch;
};

// A source whose cells arrive as text. A backend has only to find the cells.
class TextSource : public Source {
 public:
  explicit TextSource(SourceOptions options) : options_(std::move(options)) {}

  void read_tables(const Filter& filter, const std::string& opt_in_property,
                   const Sink<StatsRecord>& sink) final;
  void read_operations(const Filter& filter, const Sink<OperationRecord>& sink) final;
  void read_history(const Filter& filter, const Sink<HistoryRecord>& sink) final;
  [[nodiscard]] std::string place_of_table(std::uint64_t position) const final {
    return place_of(stats_schema(), position);
  }
  [[nodiscard]] std::vector<std::string> notes() const override;
  [[nodiscard]] std::vector<std::string> warnings() const final {
    return {warnings_.begin(), warnings_.end()};
  }

 protected:
  // Adds every row to a batch, and flushes each batch when it is full and at the end.
  virtual void scan(const Scan& scan) = 0;
  [[nodiscard]] virtual std::string place_of(const Schema& schema,
                                             std::uint64_t position) const = 0;
  void report_progress(std::uint64_t done, std::uint64_t total) const {
    options_.progress(done, total);
  }

 private:
  template <typename Record>
  void read(const Schema& schema, std::vector<Scan::Condition> conditions,
            const std::string& wanted, const Sink<Record>& sink);
  void warn(const Schema& schema, const Tally& tally, std::string_view what);

  SourceOptions options_;
  bool met_time_without_offset_ = false;
  std::set<std::string> warnings_;
};

}  // namespace retsim::optimizer
