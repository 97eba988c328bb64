#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyze/sources/export_dialect.hpp"
#include "base/csv.hpp"

// What an export holds besides its rows: a header, a box, and the client's remarks.
namespace retsim::optimizer {

struct Header {
  char delimiter = ',';
  std::vector<ExportDialect> candidate_dialects;  // The most likely first.
  std::vector<std::string> titles;
  std::vector<std::size_t> bars;  // In a box, the columns at which its bars stand.
  std::size_t begin = 0;          // Offsets in the file.
  std::size_t end = 0;
};

// The first line of `start`, the beginning of a file, that has a table_uuid column.
std::optional<Header> find_header(std::string_view start);

// Splits a boxed row whose cells hold bars of their own. False if it does not fit the box.
bool split_at_bars(std::string_view line, const Header& header,
                   std::vector<std::string_view>& cells);
// Whether a line holds no row: it is blank, a rule, or the mysql client's count of rows.
bool is_decoration(std::string_view line);

}  // namespace retsim::optimizer
