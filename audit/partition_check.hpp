#pragma once

#include <string>

#include "audit/time_column.hpp"

namespace retsim::audit {

// How the file's partition values contradict its bounds or null count for `column`, or "" if they
// agree. Engines prune by both, so they can then delete rows that neither suggests.
std::string find_partition_contradiction(const Table& table, const TimeColumn& column,
                                         const ContentFile& file);

}  // namespace retsim::audit
