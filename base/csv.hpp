#pragma once

#include <string>
#include <string_view>
#include <vector>

// Rows of cells, as exports and listings hold them.
namespace retsim {

struct Dialect {
  char delimiter = ',';
  bool quotes = true;        // A cell that starts with a double quote runs to its closing quote.
  bool backslashes = false;  // They escape, as the mysql client and INTO OUTFILE write them.
  bool escapes_only_in_quotes = false;  // As Spark writes them. Requires `backslashes`.

  [[nodiscard]] bool is_boxed() const { return delimiter == '|' && !quotes; }
  [[nodiscard]] bool escapes_quotes() const { return quotes && backslashes; }
  [[nodiscard]] bool escapes_unquoted_cells() const {
    return backslashes && !escapes_only_in_quotes;
  }
};

struct Split {
  std::size_t size = 0;    // With the line end. 0 if the text ends before the row does.
  bool misquoted = false;  // A quote ran on to another line, and closed in the middle of a cell.
};
// Splits the row at the start of `text`. The cells keep their quotes and padding.
Split split_row(std::string_view text, const Dialect& dialect,
                std::vector<std::string_view>& cells);
// Without padding, quotes and escapes. The result is part of `cell` if it can be, else in
// `scratch`.
std::string_view value_of(std::string_view cell, const Dialect& dialect, std::string& scratch);

}  // namespace retsim
