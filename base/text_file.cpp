#include "base/text_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/decoder.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {

std::string decode_text(std::string bytes, std::string_view place) {
  bytes = Decoder{bytes, std::string{place}}.decode(bytes, true);
  std::size_t size = 0;
  bool after_return = false;
  for (const char c : bytes) {
    if (c == '\0') {
      throw Error{
          fmt::format("{}: this is not text: it holds a zero byte. Save it as UTF-8.", place)};
    }
    if (c != '\n' || !after_return) bytes[size++] = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  bytes.resize(size);
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t limit_bytes) {
  const std::string place = printable(path.string());
  std::ifstream file{path, std::ios::binary};
  std::string bytes;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > limit_bytes) {
      throw Error{
          fmt::format("{}: the file is larger than the limit of {} bytes. Split it, or "
                      "check that it is the right file.",
                      place, with_commas(limit_bytes))};
    }
  }
  if (!file.eof()) {
    throw Error{fmt::format("{}: cannot read it: {}. Check the path and its permissions.", place,
                            std::strerror(errno))};
  }
  std::string text = decode_text(std::move(bytes), place);
  if (trim(text).empty()) {
    throw Error{fmt::format("{}: the file is empty. Check that it was saved completely.", place)};
  }
  return text;
}

}  // namespace retsim
