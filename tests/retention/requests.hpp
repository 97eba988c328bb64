#pragma once

#include <string_view>

#include "model/retention/request.hpp"
#include "model/time/time_text.hpp"

namespace retsim::test {

// `column` is instant, wall-clock or a label's pattern. An empty `zone` is none.
inline RetentionRequest run(std::string_view now, std::string_view zone, std::string_view keep,
                            std::string_view column, std::string_view session = "UTC") {
  RetentionRequest request;
  request.now = parse_instant(now);
  request.policy = parse_keep(keep);
  if (!zone.empty()) request.policy.zone = Zone::named(zone);
  const bool is_label = column != "instant" && column != "wall-clock";
  request.column.kind = is_label ? ColumnKind::label : column_kind_named(column);
  if (is_label) request.column.pattern = Pattern{column};
  request.session_zone = Zone::named(session);
  return request;
}

}  // namespace retsim::test
