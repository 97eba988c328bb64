#include "model/retention/layout.hpp"

#include <fmt/core.h>

#include <array>

namespace retsim {
namespace {

const Zone& named_utc() {
  static const Zone utc = Zone::named("UTC");  // A label would show the default zone as "Z".
  return utc;
}

const Pattern& usual_pattern(Unit width) {
  static const std::array<Pattern, 9> patterns{Pattern{"yyyy-MM-dd-HH-mm-ss-SSSSSS"},
                                               Pattern{"yyyy-MM-dd-HH-mm-ss-SSS"},
                                               Pattern{"yyyy-MM-dd-HH-mm-ss"},
                                               Pattern{"yyyy-MM-dd-HH-mm"},
                                               Pattern{"yyyy-MM-dd-HH"},
                                               Pattern{"yyyy-MM-dd"},
                                               Pattern{"yyyy-MM"},
                                               Pattern{"yyyy-QQQ"},
                                               Pattern{"yyyy"}};
  return patterns.at(static_cast<std::size_t>(width));
}

}  // namespace

RetentionLayout layout_of(const RetentionRequest& request) {
  return {request.policy.granularity, request.column.kind, request.partition_width()};
}

RetentionRequest request_for(const RetentionLayout& layout, Instant now, std::int64_t count,
                             const Zone& zone) {
  RetentionColumn column{.kind = layout.kind};
  if (layout.kind == ColumnKind::label) {
    column.pattern = usual_pattern(layout.width);
  } else if (layout.width != layout.granularity) {
    column.width = layout.width;
  }
  return {now, {count, layout.granularity, zone}, column, named_utc()};
}

std::string to_text(const RetentionLayout& layout) {
  return fmt::format("a policy in {}s on {} {} column partitioned by {}",
                     name_of(layout.granularity), layout.kind == ColumnKind::instant ? "an" : "a",
                     name_of(layout.kind), name_of(layout.width));
}

ColumnValue column_value(const RetentionRequest& request, WallClock reading) {
  if (request.column.kind != ColumnKind::label) return as_if_utc(reading);
  return request.column.pattern.format(reading, {}, request.policy.zone.value_or(named_utc()));
}

}  // namespace retsim
