#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "analyze/sources/schema.hpp"
#include "analyze/sources/separators.hpp"

namespace retsim::optimizer {

// A cursor over the lines of a text whose separators have been found.
class SplitRows {
 public:
  SplitRows(std::string_view text, std::uint64_t position, const Separators& separators,
            const Layout& layout, std::size_t width, const Dialect& dialect, bool has_escapes)
      : text_(text.data()),
        position_(position),
        ends_(separators.cell_ends().data()),
        last_end_(&separators.cell_ends().back()),
        line_ends_(separators.line_ends()),
        width_(static_cast<std::ptrdiff_t>(width)),
        dialect_(dialect),
        has_escapes_(has_escapes) {
    columns_.fill(absent);
    for (const FoundColumn& column : layout) columns_.at(column.field) = column.index;
  }

  [[nodiscard]] bool has_line() const { return !line_ends_.empty(); }
  // Whether there is a line, and it has as many cells as the header.
  [[nodiscard]] bool has_row() const {
    return last_end_ - ends_ >= width_ && has_line() && ends_[width_] == line_ends_.front();
  }
  void next_row() { move_to(ends_ + width_); }
  void next_line() { move_to(std::find(ends_, last_end_, line_ends_.front())); }

  [[nodiscard]] std::string_view line() const { return between(ends_[0], line_ends_.front() + 1); }
  [[nodiscard]] std::uint64_t position() const { return position_ + (ends_[0] + 1); }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  // With its quotes, padding and escapes. Requires a row.
  [[nodiscard]] std::string_view raw(Field field) const {
    const std::size_t column = columns_[field];
    return column == absent ? std::string_view{} : between(ends_[column], ends_[column + 1]);
  }
  // Whether a raw cell surely has none of those. Padding and quotes sort before any letter or
  // digit.
  [[nodiscard]] bool is_bare(std::string_view cell) const {
    return cell.empty() ||
           (std::min<unsigned char>(cell.front(), cell.back()) > '"' && !has_escapes_);
  }

 private:
  static constexpr std::size_t absent = SIZE_MAX;

  [[nodiscard]] std::string_view between(std::int32_t after, std::int32_t before) const {
    return {text_ + (after + 1), text_ + before};
  }
  void move_to(const std::int32_t* ends) {
    ends_ = ends;
    line_ends_ = line_ends_.subspan(1);
  }

  const char* text_;
  std::uint64_t position_;
  const std::int32_t* ends_;  // Of the cell before this line, and then of each of its own.
  const std::int32_t* last_end_;
  std::span<const std::int32_t> line_ends_;
  std::ptrdiff_t width_;
  std::array<std::size_t, field_count> columns_{};
  const Dialect& dialect_;
  bool has_escapes_;
};

}  // namespace retsim::optimizer
