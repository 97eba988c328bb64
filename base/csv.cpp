#include "base/csv.hpp"

#include <bit>

#include "base/short_text.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// More than any database or spreadsheet has. The last takes the rest of its row.
constexpr std::size_t most_cells = 65'536;

// Just past the quote that closes the one at `open`, or npos.
std::size_t end_of_quote(std::string_view text, std::size_t open, const Dialect& dialect) {
  for (std::size_t i = open + 1; i < text.size(); ++i) {
    if (text[i] == '"' && !text.substr(i + 1).starts_with('"')) return i + 1;
    if (text[i] == '"' || (text[i] == '\\' && dialect.backslashes)) ++i;
  }
  return npos;
}

// The client prints a cell's line ends as they are, so a row of a box runs on to its closing bar.
bool ends_row(std::string_view row, const Dialect& dialect) {
  return !dialect.is_boxed() || !row.starts_with('|') || row[row.find_last_not_of(" \r")] == '|';
}

char unescaped(char letter) {
  switch (letter) {
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case '0':
      return '\0';
    default:
      return letter;
  }
}

std::string_view without_escapes(std::string_view text, bool quoted, std::string& scratch) {
  scratch.clear();
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool has_next = i + 1 < text.size();
    if (text[i] == '\\' && has_next) {
      scratch += unescaped(text[++i]);
      continue;
    }
    scratch += text[i];
    if (quoted && text[i] == '"' && has_next && text[i + 1] == '"') ++i;
  }
  return scratch;
}

// Every table's properties come through here, so it copies a word at a time, up to the next quote.
std::string_view without_doubling(std::string_view text, std::string& scratch) {
  constexpr std::ptrdiff_t word = sizeof(std::uint64_t);
  if (scratch.size() < text.size()) scratch.resize(text.size());
  char* out = scratch.data();
  const char* in = text.data();
  for (const char* const end = in + text.size(); in != end;) {
    if (end - in > word) {
      const std::uint64_t quotes = bytes_equal_to('"', in);
      const std::ptrdiff_t size = quotes == 0 ? word : std::countr_zero(quotes) / 8 + 1;
      std::memcpy(out, in, word);
      in += size;
      out += size;
    } else {
      *out++ = *in++;
    }
    if (in != end && in[-1] == '"' && *in == '"') ++in;
  }
  return {scratch.data(), out};
}

}  // namespace

Split split_row(std::string_view text, const Dialect& dialect,
                std::vector<std::string_view>& cells) {
  cells.clear();
  Split split;
  for (std::size_t begin = 0;;) {
    std::size_t end = text.find_first_not_of(' ', begin);
    const bool quoted = dialect.quotes && end != npos && text[end] == '"';
    if (quoted) end = end_of_quote(text, end, dialect);
    const std::size_t after_quote = end;
    const bool is_last = cells.size() + 1 == most_cells;
    while (end < text.size() && (text[end] != dialect.delimiter || is_last) &&
           (text[end] != '\n' || !ends_row(text.substr(0, end), dialect)))
      ++end;
    if (end >= text.size()) return {};

    cells.push_back(text.substr(begin, end - begin));
    split.misquoted |= quoted && !trim(text.substr(after_quote, end - after_quote)).empty() &&
                       cells.back().find('\n') != npos;
    begin = split.size = end + 1;
    if (text[end] == '\n') return split;
  }
}

std::string_view value_of(std::string_view cell, const Dialect& dialect, std::string& scratch) {
  if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ')) cell = trim(cell);
  const bool quoted =
      dialect.quotes && cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
  if (quoted) cell = {cell.data() + 1, cell.size() - 2};
  const bool escaped = (quoted ? dialect.backslashes : dialect.escapes_unquoted_cells()) &&
                       cell != "\\N" && cell.find('\\') != npos;
  if (!escaped && (!quoted || cell.find('"') == npos)) return cell;

  return escaped ? without_escapes(cell, quoted, scratch) : without_doubling(cell, scratch);
}

}  // namespace retsim
