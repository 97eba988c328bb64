#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analyze/loop/zeroed_array.hpp"
#include "base/csv.hpp"

namespace retsim::optimizer {

enum class Instructions : std::uint8_t { portable, avx2, avx512 };

// Those that this processor has, the fastest last.
std::vector<Instructions> available_instructions();

// Tests for both characters in one pass, which costs about as much as one memchr.
bool contains_quote_or_backslash(std::string_view text);

// Where the cells and lines of a text end, found 64 bytes at a time. An unusual line is left to
// split_row.
class Separators {
 public:
  // This many bytes past the end of a text must be readable.
  static constexpr std::size_t padding = 64;

  explicit Separators(Instructions instructions = available_instructions().back())
      : instructions_(instructions) {}

  // False, with nothing found, if a line ends between quotes.
  bool find(std::string_view text, const Dialect& dialect);

  // Element 0 is one before the text; the rest are delimiters outside quotes, and line ends.
  [[nodiscard]] std::span<const std::int32_t> cell_ends() const {
    return {&cell_ends_[0], cell_count_};
  }
  [[nodiscard]] std::span<const std::int32_t> line_ends() const {
    return {&line_ends_[0], line_count_};
  }

 private:
  Instructions instructions_;
  ZeroedArray<std::int32_t> cell_ends_;
  ZeroedArray<std::int32_t> line_ends_;
  std::size_t capacity_ = 0;
  std::size_t cell_count_ = 0;
  std::size_t line_count_ = 0;
};

}  // namespace retsim::optimizer
