#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_stream.hpp"

namespace retsim::iceberg {

// The lines of an inventory, which may be larger than memory, or a pipe.
class InventoryLines {
 public:
  static constexpr std::size_t longest_line = 1 << 16;

  explicit InventoryLines(const std::filesystem::path& file);

  [[nodiscard]] const std::string& place() const { return stream_.place(); }
  [[nodiscard]] std::string_view start() const { return text_; }
  // The first lines, by which to tell the format.
  [[nodiscard]] std::vector<std::string_view> head() const;

  // Call one of these, once. A line comes without its end, and an Error is given its place.
  void for_each(const std::function<void(std::string_view line)>& visit);
  std::string whole(std::size_t limit) { return read_rest(stream_, text_, limit); }

 private:
  // Keeps the text from `begin` on, and adds more.
  void refill(std::size_t begin);

  ByteStream stream_;
  std::string text_;
  bool at_end_ = false;
};

}  // namespace retsim::iceberg
