#include "analyze/sources/chunk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

constexpr std::string_view invalid_escape_message =
    "this row has an escape sequence that the dialect of the other rows does not produce. Export "
    "the table again with a single command.";

}  // namespace

std::size_t ChunkParser::take(std::string_view text, std::uint64_t position) {
  position_ = position;
  text_ = text.substr(0, text.rfind('\n') + 1);
  const bool has_special_bytes = contains_quote_or_backslash(text_);
  has_quote_ = has_special_bytes && text_.contains('"');
  has_backslash_ = has_special_bytes && text_.contains('\\');
  // An index takes ten bytes for each byte of text, and only a very long row makes a text large.
  const bool may_index = !dialect_.is_boxed() && text_.size() <= (1U << 20);
  if (may_index && (!dialect_.quotes || !has_quote_)) {
    method_ = Method::quoteless;
  } else if (may_index && !dialect_.escapes_quotes() && separators_.find(text_, dialect_)) {
    method_ = Method::separators_found;
  } else {
    method_ = Method::row_by_row;
    std::size_t whole = 0;
    while (const std::size_t size = split_row(text_.substr(whole), dialect_, split_).size)
      whole += size;
    text_ = text_.substr(0, whole);
  }
  return text_.size();
}

void ChunkParser::parse() {
  features_.has_quote |= has_quote_;
  if (method_ == Method::quoteless) separators_.find(text_, {dialect_.delimiter, false});
  if (method_ == Method::row_by_row) {
    parse_row_by_row(text_);
  } else {
    parse_at_separators();
  }
  batch_.flush();
  // Escapes are validated last, so that an error which every dialect shares takes precedence.
  // With escaped quotes, the meaning of a backslash depends on its cell, so add_split_row checks
  // it.
  if (has_backslash_ && !(dialect_.escapes_quotes() && method_ == Method::row_by_row))
    inspect_backslashes();
}

// Records whether the chunk has a backslash other than the null marker \N. Throws BadRow if the
// dialect escapes unquoted cells and would not have written one of them.
void ChunkParser::inspect_backslashes() {
  const auto is_cell_boundary = [&](char c) { return c == dialect_.delimiter || c == '\n'; };
  // `text_` ends with a newline, so i + 1 is in range, and so is i + 2 after an N.
  for (std::size_t i = text_.find('\\'); i != std::string_view::npos; i = text_.find('\\', i + 2)) {
    if (text_[i + 1] == 'N' && (i == 0 || is_cell_boundary(text_[i - 1])) &&
        is_cell_boundary(text_[i + 2]))
      continue;
    features_.has_unquoted_backslash = true;
    features_.has_quoted_backslash |= has_quote_;
    if (!dialect_.escapes_unquoted_cells()) return;
    if (!std::string_view{"\\0ntr"}.contains(text_[i + 1]))
      throw BadRow{position_ + i, std::string{invalid_escape_message}};
  }
}

// The same for one cell of a dialect that escapes quotes, and so never doubles them. Throws Error.
void ChunkParser::inspect_cell_escapes(std::string_view cell) {
  cell = trim(cell);
  const bool is_quoted = cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
  if (is_quoted) cell = cell.substr(1, cell.size() - 2);
  if (cell == "\\N") return;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] == '"' && is_quoted) throw Error{std::string{invalid_escape_message}};
    if (cell[i] != '\\') continue;
    (is_quoted ? features_.has_quoted_backslash : features_.has_unquoted_backslash) = true;
    if (!is_quoted && !dialect_.escapes_unquoted_cells()) return;
    const std::string_view escapable = dialect_.escapes_unquoted_cells() ? "\\\"0ntr\n" : "\\\"";
    if (++i == cell.size() || !(escapable.contains(cell[i]) || (cell[i] == dialect_.delimiter &&
                                                                dialect_.escapes_unquoted_cells())))
      throw Error{std::string{invalid_escape_message}};
  }
}

void ChunkParser::parse_at_separators() {
  const bool has_escapes = has_backslash_ && dialect_.backslashes;
  SplitRows rows{text_,    position_,  separators_, layout_, header_.titles.size(),
                 dialect_, has_escapes};
  while (rows.has_line()) {
    if (!rows.has_row()) {
      parse_row_by_row(rows.line());
      rows.next_line();
      continue;
    }
    try {
      batch_.add(rows);
    } catch (const Error& error) {
      if (!holds_no_data(rows.line())) throw BadRow{position_of(rows.line()), error.what()};
      rows.next_row();
    }
    if (batch_.is_full()) batch_.flush();
  }
}

void ChunkParser::parse_row_by_row(std::string_view rows) {
  while (!rows.empty()) {
    const Split split = split_row(rows, dialect_, split_);
    if (split.size == 0 || split.misquoted) {
      throw BadRow{position_of(rows),
                   "a quoted cell is not closed. Close it, and double the quotes within it."};
    }
    add_split_row(rows.substr(0, split.size));
    rows.remove_prefix(split.size);
  }
}

void ChunkParser::add_split_row(std::string_view row) {
  const std::size_t width = header_.titles.size();
  if (!dialect_.is_boxed()) {
    while (split_.size() > width && trim(split_.back()).empty()) split_.pop_back();
  }
  const std::size_t found = split_.size();
  if (found != width && !(dialect_.is_boxed() && split_at_bars(row, header_, split_))) {
    if (holds_no_data(row)) return;
    const std::size_t margins = dialect_.is_boxed() && found > 2 ? 2 : 0;
    throw BadRow{position_of(row),
                 fmt::format("this row has {}, but the header has {}. Check that it is whole, and "
                             "that cells holding {} or a line end are quoted or escaped.",
                             count_of(found - margins, "cell"), width - margins,
                             in_quotes({&dialect_.delimiter, 1}))};
  }
  Cells cells;
  for (const FoundColumn& column : layout_)
    cells[column.field] = batch_.cleaned(split_[column.index], dialect_);
  try {
    batch_.add(cells, position_of(row));
    if (dialect_.escapes_quotes()) {
      for (const std::string_view cell : split_) inspect_cell_escapes(cell);
    }
  } catch (const Error& error) {
    if (!holds_no_data(row)) throw BadRow{position_of(row), error.what()};
  }
  if (batch_.is_full()) batch_.flush();
}

// Exports that were joined end to end repeat the header.
bool ChunkParser::holds_no_data(std::string_view row) {
  if (is_decoration(row)) return true;
  split_row(row, dialect_, split_);
  return std::ranges::equal(split_, header_.titles,
                            [&](std::string_view cell, const std::string& title) {
                              return is_column_named(value_of(cell, dialect_, scratch_), title);
                            });
}

}  // namespace retsim::optimizer
