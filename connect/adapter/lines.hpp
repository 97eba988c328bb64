#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace retsim::protocol {

inline constexpr std::size_t longest_line_mib = 16;

// Cuts a stream of bytes into lines, in bounded memory. Blank lines, white space around a line and
// byte-order marks are dropped.
class LineBuffer {
 public:
  struct Line {
    std::string_view text;  // Valid until the next append().
    bool too_long = false;  // Then `text` is only its beginning, and the rest will be skipped.
  };

  void append(std::string_view bytes);
  std::optional<Line> next();
  // What has arrived of a line that has not ended.
  [[nodiscard]] std::string_view unfinished() const;
  // How much has arrived of a line that is too long and has not ended.
  [[nodiscard]] std::size_t skipped_bytes() const { return skipped_; }

 private:
  std::string bytes_;
  std::size_t taken_ = 0;     // Bytes already handed out.
  std::size_t searched_ = 0;  // Bytes known to hold no further line end.
  std::size_t skipped_ = 0;
};

}  // namespace retsim::protocol
