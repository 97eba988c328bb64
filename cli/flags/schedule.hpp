#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/analyzer/request.hpp"
#include "model/time/zone.hpp"

// Reads a table's rows from the flags of `retsim explain schedule`.
namespace retsim::cli {

// A time is an age, such as "25h", or an instant. One without an offset needs the zone.
struct RowClock {
  Instant now;
  std::optional<Zone> zone;
};

// "SCHEDULED,7h[,scheduled=6h|none][,id=ID]". Throws Error.
Operation parse_operation(std::string_view text, const RowClock& clock);
// "FAILED,2h[,id=ID][,times=N]". Throws Error.
std::vector<HistoryRow> parse_results(std::string_view text, const RowClock& clock);

}  // namespace retsim::cli
