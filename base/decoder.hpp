#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct UConverter;

// The one place where bytes become text. ICU tells the encoding, and converts it.
namespace retsim {

// Turns a file's bytes into UTF-8 without a byte-order mark, a block at a time. It converts UTF-16
// and UTF-32, with or without a mark. Any other file passes as it is, because a few accented
// letters do not tell a code page, and a wrong guess would change names silently.
class Decoder {
 public:
  // `start` is the first block, which is still to be decoded. `place` names the file in errors.
  Decoder(std::string_view start, std::string place);

  // If not, every block after the first is its own text.
  [[nodiscard]] bool converts() const { return converter_ != nullptr; }
  // A block may end within a character, unless it is the last. Throws Error.
  std::string decode(std::string_view block, bool is_last);

 private:
  std::string place_;
  std::shared_ptr<UConverter> converter_;
  std::uint64_t position_ = 0;
};

// For a line or a statement that came from the start of a file.
std::string_view without_byte_order_mark(std::string_view text);
// With U+FFFD in place of whatever is not UTF-8.
std::string as_valid_utf_8(std::string_view bytes);

}  // namespace retsim
