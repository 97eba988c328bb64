#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analyze/sources/batch.hpp"
#include "analyze/sources/export_layout.hpp"
#include "analyze/sources/separators.hpp"
#include "base/error.hpp"

namespace retsim::optimizer {

// A row that is invalid in the dialect being read. ExportScanner prefixes the file and line number.
class BadRow : public Error {
 public:
  BadRow(std::uint64_t at, const std::string& message) : Error(message), position(at) {}

  std::uint64_t position;
};

// Splits one thread's chunks of an export into rows for its batch.
class ChunkParser {
 public:
  ChunkParser(const Header& header, const Layout& layout, ExportDialect dialect, Batch& batch)
      : header_(header),
        layout_(layout),
        dialect_(make_csv_dialect(dialect, header.delimiter)),
        batch_(batch) {}

  // Takes as many whole rows as `text` starts with, and returns their size. It does only what the
  // next chunk must wait for. The text needs Separators::padding after it.
  std::size_t take(std::string_view text, std::uint64_t position);
  // Delivers the rows last taken. Throws BadRow.
  void parse();
  // Covers all chunks parsed so far.
  [[nodiscard]] const DialectFeatures& get_features() const { return features_; }

 private:
  enum class Method : std::uint8_t { quoteless, separators_found, row_by_row };

  void parse_at_separators();
  void parse_row_by_row(std::string_view rows);
  void add_split_row(std::string_view row);
  void inspect_backslashes();
  void inspect_cell_escapes(std::string_view cell);
  [[nodiscard]] bool holds_no_data(std::string_view row);
  [[nodiscard]] std::uint64_t position_of(std::string_view row) const {
    return position_ + (row.data() - text_.data());
  }

  const Header& header_;
  const Layout& layout_;
  Dialect dialect_;
  Batch& batch_;

  std::string_view text_;
  std::uint64_t position_ = 0;
  bool has_quote_ = false;      // In `text_`.
  bool has_backslash_ = false;  // In `text_`.
  DialectFeatures features_;
  Method method_ = Method::row_by_row;
  Separators separators_;
  std::vector<std::string_view> split_;
  std::string scratch_;
};

}  // namespace retsim::optimizer
