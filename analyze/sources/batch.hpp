#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>

#include "analyze/sources/schema.hpp"
#include "analyze/sources/split_rows.hpp"
#include "analyze/sources/timestamp_reader.hpp"

namespace retsim::optimizer {

// How many rows showed something odd, and the position of the first.
struct Tally {
  std::uint64_t rows = 0;
  std::uint64_t first = UINT64_MAX;

  void add(const Tally& other) {
    rows += other.rows;
    first = std::min(first, other.first);
  }
};

struct Oddities {
  Tally unknown_status;
  Tally repeated_time;
  bool time_without_offset = false;
};

// Parses one thread's rows and passes them to a sink. Every kind of source shares this, so a cell
// means the same wherever it comes from.
class Batch {
 public:
  explicit Batch(const SourceOptions& options) : times_(options) {}
  virtual ~Batch() = default;

  // Throws Error, naming the column but not the row. The text must last until the next flush.
  virtual void add(const Cells& cells, std::uint64_t position) = 0;
  // The same, until it is full or a line is no row. An Error leaves `rows` at its row.
  virtual void add(SplitRows& rows) = 0;
  [[nodiscard]] bool is_full() const { return size_ >= capacity; }
  void flush();

  // Without padding, quotes and escapes. It lasts until the next flush.
  std::string_view cleaned(std::string_view cell, const Dialect& dialect);
  [[nodiscard]] Oddities oddities() const;

 protected:
  static constexpr std::size_t capacity = 512;

  virtual void deliver() = 0;
  // A copy that lasts until the next flush.
  std::string_view keep(std::string_view text);
  Instant time_in(std::string_view cell, std::string_view column, std::uint64_t position);

  std::size_t size_ = 0;
  Oddities oddities_;

 private:
  Instant unusual_time_in(std::string_view cell, std::string_view column, std::uint64_t position);

  TimestampReader times_;
  std::string scratch_;
  std::array<char, 1 << 16> first_block_;
  std::pmr::monotonic_buffer_resource kept_{first_block_.data(), first_block_.size()};
};

// `wanted` is the opt-in property for stats, and otherwise the operation type.
std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<StatsRecord>& sink);
std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<OperationRecord>& sink);
std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<HistoryRecord>& sink);

}  // namespace retsim::optimizer
