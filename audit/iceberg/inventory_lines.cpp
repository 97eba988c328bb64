#include "audit/iceberg/inventory_lines.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

constexpr std::size_t block_size = 4 * InventoryLines::longest_line;
constexpr std::size_t head_lines = 100;
constexpr std::uint64_t most_lines = 1'000'000'000;
// A spreadsheet may fill all of its 1,048,576 rows with separators.
constexpr std::uint64_t most_repeats = 1'100'000;

void check_limits(std::string_view line, std::uint64_t number, std::uint64_t repeats) {
  if (line.size() > InventoryLines::longest_line)
    throw Error{"this line is longer than 64 KiB. Check that it is the right file."};
  if (line.find('\0') != std::string_view::npos)
    throw Error{"this is not text: it holds a zero byte. Save it as UTF-8."};
  if (number > most_lines)
    throw Error{"there are more than a billion lines. List only the table's location."};
  if (repeats > most_repeats) {
    throw Error{
        fmt::format("one line is repeated more than {} times. Check that it is the right file.",
                    with_commas(most_repeats))};
  }
}

}  // namespace

InventoryLines::InventoryLines(const std::filesystem::path& file) : stream_(file) {
  refill(0);
  if (at_end_ && trim(text_).empty())
    throw Error{place() + ": the file is empty. Check that it was saved completely."};
}

void InventoryLines::refill(std::size_t begin) {
  const std::size_t kept = text_.erase(0, begin).size();
  text_.resize(kept + block_size);
  const std::size_t got = stream_.read({text_.data() + kept, block_size});
  text_.resize(kept + got);
  at_end_ = got < block_size;
}

std::vector<std::string_view> InventoryLines::head() const {
  std::vector<std::string_view> lines = split(text_, '\n');
  lines.resize(std::min(lines.size(), head_lines));
  return lines;
}

void InventoryLines::for_each(const std::function<void(std::string_view)>& visit) {
  std::string previous;
  std::uint64_t repeats = 0;
  std::size_t begin = 0;
  for (std::uint64_t number = 1;; ++number) {
    if (!at_end_ && text_.size() - begin <= longest_line + 1) refill(std::exchange(begin, 0));
    if (begin >= text_.size()) return;
    std::string_view line = std::string_view{text_}.substr(begin);
    line = line.substr(0, line.find('\n'));
    begin += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    repeats = line == previous ? repeats + 1 : 0;
    previous = line;
    try {
      check_limits(line, number, repeats);
      visit(line);
    } catch (const Error& error) {
      throw Error{fmt::format("{}:{}: {}", place(), number, error.what())};
    }
  }
}

}  // namespace retsim::iceberg
