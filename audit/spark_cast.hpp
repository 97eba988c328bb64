#pragma once

#include <optional>
#include <string_view>

#include "audit/time_column.hpp"

namespace retsim::audit {

struct Cast {
  std::optional<Cell> value;  // Absent for NULL, which is less than nothing.
  bool is_known = true;       // False for text whose reading retsim does not model.
};

// What Spark 3.5 makes of a label that is compared with a column of this type: it casts the label.
Cast spark_cast(std::string_view label, ColumnType type, const Zone& session);

}  // namespace retsim::audit
