#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "audit/iceberg/inventory_formats.hpp"
#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {
namespace {

using Row = std::vector<std::string>;
using Position = std::optional<std::size_t>;

// Joins lines into rows, since a quoted cell may hold line ends.
class Rows {
 public:
  explicit Rows(char delimiter) : dialect_{delimiter} {}

  // Null if the row is blank, or goes on.
  const Row* add(std::string_view line) {
    const bool may_end = !is_open() || line.find('"') != std::string_view::npos;
    text_.append(line).push_back('\n');
    const Split split = may_end ? split_row(text_, dialect_, cells_) : Split{};
    if (split.misquoted || (split.size == 0 && text_.size() > InventoryLines::longest_line))
      throw Error{"a quote on an earlier line is never closed. Close it."};
    if (split.size == 0) return nullptr;
    row_.resize(cells_.size());
    for (std::size_t at = 0; at < row_.size(); ++at)
      row_[at] = value_of(cells_[at], dialect_, scratch_);
    text_.clear();
    return std::ranges::all_of(row_, [](const std::string& cell) { return cell.empty(); }) ? nullptr
                                                                                           : &row_;
  }

  [[nodiscard]] bool is_open() const { return !text_.empty(); }

 private:
  Dialect dialect_;
  std::string text_;
  std::vector<std::string_view> cells_;
  std::string scratch_;
  Row row_;
};

struct Layout {
  Position path;
  Position time;
  Position size;
  Position bucket;  // With one, the path is a key.
  Position is_latest;
  Position is_delete_marker;
  std::size_t width = 0;
  bool is_escaped = false;  // As only S3 Inventory's own CSV has its keys.
};

// The first of the names that the header has, whatever its case and punctuation.
Position column_named(const Row& header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (std::size_t at = 0; at < header.size(); ++at) {
      std::string plain = lower_case(header[at]);
      std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
      if (plain == name) return at;
    }
  }
  return {};
}

std::optional<Layout> layout_of_header(const Row& header) {
  Layout layout{column_named(header, {"path", "filepath", "uri", "url", "key", "file", "name"}),
                column_named(header, {"modifiedat", "lastmodified", "lastmodifieddate", "modified",
                                      "lastmodifiedtime", "modificationtime", "mtime", "updated"}),
                column_named(header, {"size", "sizebytes", "bytes", "length", "contentlength"}),
                column_named(header, {"bucket"}),
                column_named(header, {"islatest"}),
                column_named(header, {"isdeletemarker"}),
                header.size()};
  if (layout.path != column_named(header, {"key"})) layout.bucket.reset();
  return layout.path && layout.time ? std::optional{layout} : std::nullopt;
}

bool is_boolean(const std::string& cell) {
  return equal_ignoring_case(cell, "true") || equal_ignoring_case(cell, "false");
}

// S3 Inventory's files have no header, but their columns come in a fixed order.
std::optional<Layout> layout_of_data(const Row& row) {
  if (row.size() < 3 || row[0].empty()) return {};
  if (row[0].find('/') != std::string::npos) {
    const bool usual = row.size() == 3 && parse_integer(row[1]) && looks_like_date(row[2]);
    return usual ? std::optional{Layout{.path = 0, .time = 2, .size = 1, .width = 3}}
                 : std::nullopt;
  }
  Layout layout{.path = 1, .bucket = 0, .width = row.size()};
  std::size_t next = 2;
  if (row.size() > 5 && is_boolean(row[3]) && is_boolean(row[4])) {
    layout.is_latest = 3;
    layout.is_delete_marker = 4;
    next = 5;
  }
  if (!looks_like_date(row[next])) layout.size = next++;
  if (next == row.size() || !looks_like_date(row[next])) return {};
  layout.time = next;
  return layout;
}

void add_entry(const Row& row, const Layout& layout, DateOrder order, const TakeEntry& take) {
  const bool surplus =
      std::any_of(row.begin() + std::min(std::ssize(row), std::ptrdiff_t(layout.width)), row.end(),
                  [](const auto& cell) { return !cell.empty(); });
  if (surplus || row.size() <= std::max({layout.path, layout.time, layout.size, layout.bucket})) {
    throw Error{fmt::format("it has {} where {} are expected. Quote a path that holds a separator.",
                            count_of(row.size(), "field"), layout.width)};
  }
  const auto cell = [&](Position at) {
    return at && *at < row.size() ? std::string_view{row[*at]} : std::string_view{};
  };
  if (equal_ignoring_case(cell(layout.is_latest), "false") ||
      equal_ignoring_case(cell(layout.is_delete_marker), "true")) {
    return;
  }
  std::string path{cell(layout.path)};
  if (path.empty()) throw Error{"its path is blank. Fill it in, or remove the row."};
  if (layout.is_escaped) {
    std::ranges::replace(path, '+', ' ');
    path = percent_decoded(path);
  }
  if (layout.bucket) path = fmt::format("s3://{}/{}", cell(layout.bucket), path);
  take(entry_of(std::move(path), cell(layout.size), cell(layout.time), order));
}

struct Start {
  char delimiter;
  Layout layout;
  Row header;
  std::size_t lines = 0;  // Before the first row of data.
};

// A spreadsheet may put a title above the header, and may use any of these delimiters.
std::optional<Start> find_start(const std::vector<std::string_view>& head) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    bool is_first = true;
    for (std::size_t at = 0; at < head.size(); ++at) {
      Rows rows{delimiter};
      const Row* row =
          head[at].size() < InventoryLines::longest_line ? rows.add(head[at]) : nullptr;
      if (row == nullptr) continue;
      if (const auto layout = layout_of_header(*row))
        return Start{delimiter, *layout, *row, at + 1};
      if (const auto layout = is_first ? layout_of_data(*row) : std::nullopt)
        return Start{delimiter, *layout};
      is_first = false;
    }
  }
  return {};
}

// S3 Inventory writes no header, and quotes every cell. Once a spreadsheet has dropped the quotes,
// what tells it from a query's export is that it has escaped every '='.
bool looks_escaped(const Start& start, std::string_view text) {
  return start.header.empty() &&
         (trim(text).starts_with('"') || text.find('=') == std::string_view::npos);
}

}  // namespace

bool read_csv_inventory(InventoryLines& lines, std::string_view header, DateOrder order,
                        const TakeEntry& take) {
  std::optional<Start> start = find_start(header.empty() ? lines.head() : std::vector{header});
  if (!start) return false;
  start->layout.is_escaped =
      start->layout.bucket && (!header.empty() || looks_escaped(*start, lines.start()));
  const std::size_t skipped = header.empty() ? start->lines : 0;
  Rows rows{start->delimiter};
  std::uint64_t number = 0;
  std::uint64_t row_began = 0;
  lines.for_each([&](std::string_view line) {
    if (++number <= skipped) return;
    if (!rows.is_open()) row_began = number;
    const Row* row = rows.add(line);
    // Listings that were joined end to end repeat their header.
    if (row != nullptr && *row != start->header) add_entry(*row, start->layout, order, take);
  });
  if (rows.is_open())
    throw Error{fmt::format("{}:{}: a quote is never closed. Close it.", lines.place(), row_began)};
  return true;
}

}  // namespace retsim::iceberg
