#include "analyze/sources/export_layout.hpp"

#include <algorithm>

#include "analyze/sources/schema.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

constexpr int most_lines_above_header = 100;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The header and the first rows exclude some dialects, and suggest which of the rest to try first.
std::vector<ExportDialect> find_candidate_dialects(char delimiter, std::string_view header,
                                                   std::string_view rows) {
  using enum ExportDialect;
  const auto starts_a_cell = [&](const std::string& text) {
    return has(rows, delimiter + text) || has(rows, '\n' + text) || rows.starts_with(text);
  };
  if (delimiter == '|' && trim(header).starts_with('|') && trim(header).ends_with('|'))
    return {raw};
  const bool may_be_unquoted = delimiter == '\t' && !has(header, "\"");
  // A CSV writer would have quoted a JSON object.
  if (may_be_unquoted && starts_a_cell(R"({")")) return {batch, raw};

  std::vector candidates{csv, spark, escaped_csv};
  if (starts_a_cell(R"("{\")")) candidates = {spark, escaped_csv, csv};
  if (may_be_unquoted)
    candidates.insert(starts_a_cell(R"("{)") ? candidates.end() : candidates.begin(), {batch, raw});
  return candidates;
}

std::optional<Header> header_in(std::string_view line, std::string_view rows, char delimiter) {
  std::vector<std::string_view> cells;
  split_row(line, {delimiter}, cells);
  Header header;
  std::string scratch;
  for (const std::string_view cell : cells)
    header.titles.emplace_back(value_of(cell, {delimiter}, scratch));
  // The query that the client echoes above its output may name the column too.
  const auto is_uuid = [](const std::string& title) {
    return is_column_named(title, "table_uuid");
  };
  if (cells.size() < 2 || std::ranges::none_of(header.titles, is_uuid) ||
      has(lower_case(line), "select "))
    return std::nullopt;

  header.delimiter = delimiter;
  header.candidate_dialects = find_candidate_dialects(delimiter, line, rows);
  for (std::size_t bar = line.find('|'); bar != std::string_view::npos;
       bar = line.find('|', bar + 1))
    header.bars.push_back(bar);
  return header;
}

bool split_at(std::string_view line, const std::vector<std::size_t>& bars, bool by_characters,
              std::vector<std::string_view>& cells) {
  cells.clear();
  std::size_t begin = 0;
  std::size_t column = 0;
  for (std::size_t i = 0; i < line.size() && cells.size() < bars.size(); ++i) {
    if (by_characters && (line[i] & 0xc0) == 0x80) continue;
    if (column++ != bars[cells.size()]) continue;
    if (line[i] != '|') return false;
    cells.push_back(line.substr(begin, i - begin));
    begin = i + 1;
  }
  cells.push_back(line.substr(begin));
  return cells.size() == bars.size() + 1 && trim(cells.back()).empty();
}

}  // namespace

std::optional<Header> find_header(std::string_view start) {
  std::size_t begin = 0;
  for (int number = 0; number <= most_lines_above_header; ++number) {
    const std::size_t end = start.find('\n', begin) + 1;
    if (end == 0) break;
    for (const char delimiter : {',', '\t', ';', '|'}) {
      if (auto header = header_in(start.substr(begin, end - begin), start.substr(end), delimiter)) {
        header->begin = begin;
        header->end = end;
        return header;
      }
    }
    begin = end;
  }
  return std::nullopt;
}

// The client pads to a width in characters or in bytes, depending on its character set.
bool split_at_bars(std::string_view line, const Header& header,
                   std::vector<std::string_view>& cells) {
  return split_at(line, header.bars, true, cells) || split_at(line, header.bars, false, cells);
}

bool is_decoration(std::string_view line) {
  line = trim(line);
  if (line.find_first_not_of("+-=|:,;\"\t \x1a") == std::string_view::npos) return true;
  if (line == "Bye" || line == "```" || line.starts_with("Empty set") || line.ends_with("]>") ||
      line == "mysql>")
    return true;
  line.remove_prefix(std::min(line.find_first_not_of("0123456789"), line.size()));
  return line.starts_with(" rows in set") || line.starts_with(" row in set");
}

}  // namespace retsim::optimizer
