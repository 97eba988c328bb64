#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/retention/request.hpp"

// What a policy promises. The model steps back from now to a cutoff; this steps forwards from each
// row, so it shares none of the model's arithmetic. `run` supplies the time, the policy and the
// column.
namespace retsim {

// Whether enough whole periods have passed for a row that happened at `row`.
bool may_go(Instant row, const RetentionRequest& run);
// Whether a partition whose last possible row is `last_row` could have gone a period earlier.
bool overdue(Instant last_row, const RetentionRequest& run);

// The oldest row that must stay, and the first moment at which `row` may go.
Instant oldest_protected(const RetentionRequest& run);
Instant release_of(Instant row, const RetentionRequest& run);

// The first and the last instant that can share a partition with `row`.
Instant first_row_of_partition(Instant row, const RetentionRequest& run);
Instant last_row_of_partition(Instant row, const RetentionRequest& run);

// The rows on either side of a cutoff. Under one at or before year 1, no row goes.
struct CutoffEdge {
  std::optional<Instant> youngest_deleted;
  Instant oldest_kept;

  bool operator==(const CutoffEdge&) const = default;
};
// Requires an ordered column.
CutoffEdge edge_of(const ColumnValue& cutoff, const RetentionRequest& run);

// Recent rows, youngest first. A field of a label that wraps around does so between two of them.
std::vector<Instant> recent_rows(const RetentionRequest& run);
// The youngest row that can carry the label, or nothing if it is malformed. Where labels do not
// sort, only those of recent_rows() are known.
std::optional<Instant> youngest_row(std::string_view label, const RetentionRequest& run);

// The zone in which the column's values are readings.
Zone column_zone(const RetentionRequest& run);

}  // namespace retsim
