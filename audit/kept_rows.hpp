#pragma once

#include <cstdint>
#include <optional>

#include "audit/file_values.hpp"

namespace retsim::audit {

// Whether a delete takes rows of a file that the policy keeps.
struct Harm {
  enum class Kind : std::uint8_t { none, possible, certain };

  Kind kind = Kind::none;
  Cell lost;  // If certain, the value of such a row, or the least that it can be.
};

// The rows that a policy keeps at one moment, wherever they are stored: those from the promise on,
// and those whose label does not read as a time. Views the column.
class KeptRows {
 public:
  KeptRows(const TimeColumn& column, const RetentionPolicy& policy, Instant now);

  // The column holds labels, and no value in the range is one.
  [[nodiscard]] bool is_malformed(const Range& range) const;
  [[nodiscard]] bool is_expired(const Range& range) const;
  // Of deleting the values that are less than the cutoff.
  [[nodiscard]] Harm harm_to(const FileValues& file, const Cell& cutoff) const;
  // Whether a malformed label can lie between the file's bounds and before the cutoff.
  [[nodiscard]] bool may_delete_malformed(const FileValues& file, const Cell& cutoff) const;
  // How far the cutoff lies past the promise, if it does.
  [[nodiscard]] std::optional<Duration> earliness_of(const Cell& cutoff) const;
  // How much longer the value is kept, to the second. Nothing if it never expires.
  [[nodiscard]] std::optional<Duration> time_left(const Cell& value) const;
  [[nodiscard]] Instant promise() const { return promise_; }

 private:
  [[nodiscard]] std::optional<WallClock> time_of(const Cell& label) const;
  [[nodiscard]] bool is_kept(const Range& range) const;

  const TimeColumn& column_;
  RetentionRequest request_;
  Instant promise_;
  WallClock first_kept_;            // The start of the period that the least kept value stands for.
  std::optional<Cell> least_kept_;  // Absent if the order of values is not that of time.
};

}  // namespace retsim::audit
