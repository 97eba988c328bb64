#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/catalog.hpp"

// What a producer writes: each row's partition, and the file that holds it.
namespace retsim::sim {

// A new row, in the file `name` of its partition's folder.
Row make_row(const TableSpec& spec, const TableState& table, const RowSpec& row,
             std::string_view name);
// The rows of one upload, in the files `name`-1, `name`-2 and so on.
std::vector<Row> make_rows(const TableSpec& spec, const TableState& table,
                           std::span<const RowSpec> rows, const std::string& name);
// Each once, in the order of the rows.
std::vector<std::string> files_holding(std::span<const Row> rows);
// The file `name` in the folder of `file`.
std::string file_beside(std::string_view file, std::string_view name);

}  // namespace retsim::sim
