#pragma once

#include <string>

#include "audit/table.hpp"

namespace retsim::audit {

// "--column dt --pattern yyyy-MM-dd", if one column is the obvious one to retain by, or else "".
// A column that partitions the table comes before any other.
std::string suggested_flags(const Table& table);

// The same for a column that has been chosen already.
std::string suggested_flags(const Table& table, const Column& column);

}  // namespace retsim::audit
