#pragma once

#include <string>

#include "model/retention/request.hpp"

namespace retsim {

// All that a cutoff depends on, other than the time, the count and the zone.
struct RetentionLayout {
  Unit granularity = Unit::day;
  ColumnKind kind = ColumnKind::instant;
  Unit width = Unit::day;  // Of a partition.

  bool operator==(const RetentionLayout&) const = default;
};

RetentionLayout layout_of(const RetentionRequest& request);
// A request in a UTC session. Labels get the usual pattern for their width.
RetentionRequest request_for(const RetentionLayout& layout, Instant now, std::int64_t count,
                             const Zone& zone);
// "a policy in days on a label column partitioned by hour"
std::string to_text(const RetentionLayout& layout);

// A reading of the column's clock, as the column stores it.
ColumnValue column_value(const RetentionRequest& request, WallClock reading);

}  // namespace retsim
