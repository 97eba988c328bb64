#pragma once

#include "base/timestamp.hpp"
#include "cli/command.hpp"

// For the commands that read times from other programs' files.
namespace retsim::cli {

inline Option date_order_option() {
  return {"--date-order", "ORDER", "How to read 01/02/2026", "", {"dmy", "mdy"}};
}

inline DateOrder date_order_of(const Arguments& arguments) {
  if (!arguments.has("--date-order")) return DateOrder::unknown;
  return arguments.text("--date-order") == "dmy" ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace retsim::cli
