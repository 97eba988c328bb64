#include "analyze/sources/sql_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
std::string enclosed(std::string_view text, char quote) {
  std::string result{quote};
  for (const char c : text) result.append(c == quote ? 2 : 1, c);
  return result + quote;
}

void SqlSource::learn_table(const Schema& schema, const std::vector<std::string>& columns) {
  const std::string place = printable(description());
  if (columns.empty()) {
    throw Error{fmt::format(
        "{}: there is no table {}. Name the optimizer's database, as a user who may read it.",
        place, schema.table)};
  }
  layouts_[&schema] = find_columns(schema, columns, fmt::format("{}, {}", place, schema.table));
}

std::string SqlSource::format_column(const Schema& /*schema*/, const FoundColumn& column) const {
  return enclosed(column.name, '`');
}

std::string SqlSource::statement_for(const Scan& scan) const {
  const Layout& layout = layouts_.at(&scan.schema);
  std::vector<std::string> columns;
  for (const FoundColumn& column : layout) columns.push_back(format_column(scan.schema, column));
  std::string sql = fmt::format("SELECT {} FROM {}", join(columns, ", "), scan.schema.table);
  std::string_view keyword = "WHERE";
  for (const Scan::Condition& condition : scan.conditions) {
    const auto column = std::ranges::find(layout, condition.field, &FoundColumn::field);
    const std::string value = literal(condition.field, condition.value);
    if (value.empty()) continue;
    sql += fmt::format(" {} {} = {}", keyword, enclosed(column->name, '`'), value);
    keyword = "AND";
  }
  return sql;
}

// Copies of some rows' cells, end to end.
struct SqlSource::Block {
  static constexpr std::size_t full_size = std::size_t{256} << 10;

  std::string text;
  std::vector<std::size_t> ends;
  std::uint64_t rows_before = 0;
};

// One thread fetches a block of rows while another decodes the block before it.
void SqlSource::scan(const Scan& scan) {
  Batch& batch = scan.new_batch();
  std::uint64_t rows = 0;
  Block fetching;
  Block decoding;
  parallel::Group decoder;
  const auto hand_over = [&] {
    decoder.wait();
    std::swap(fetching, decoding);
    decoder.run([&] { decode(decoding, scan.schema, batch); });
    fetching.text.clear();
    fetching.ends.clear();
    fetching.rows_before = rows;
    report_progress(rows_ + rows, 0);
  };
  select(statement_for(scan), [&](std::span<const std::string_view> row) {
    for (const std::string_view cell : row)
      fetching.ends.push_back(fetching.text.append(cell).size());
    ++rows;
    if (fetching.text.size() + fetching.ends.size() >= Block::full_size) hand_over();
  });
  hand_over();
  decoder.wait();
  rows_ += rows;
}

void SqlSource::decode(const Block& block, const Schema& schema, Batch& batch) const {
  const Layout& layout = layouts_.at(&schema);
  std::uint64_t position = block.rows_before;
  std::size_t begin = 0;
  Cells cells;
  for (auto end = block.ends.begin(); end != block.ends.end();) {
    for (const FoundColumn& column : layout) {
      cells[column.field] = {block.text.data() + begin, *end - begin};
      begin = *end++;
    }
    try {
      batch.add(cells, ++position);
    } catch (const Error& error) {
      throw Error{fmt::format("{}, with {} {}: {}", place_of(schema, position),
                              printable(layout[0].name), in_quotes(cells[layout[0].field]),
                              error.what())};
    }
    if (batch.is_full()) batch.flush();
  }
  batch.flush();
}

std::string SqlSource::place_of(const Schema& schema, std::uint64_t position) const {
  return fmt::format("{}, {}, row {}", printable(description()), schema.table, position);
}

}  // namespace retsim::optimizer
