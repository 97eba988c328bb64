#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "base/decoder.hpp"

struct gzFile_s;

namespace retsim {

// A text file of any size, as UTF-8 whose lines end in LF or CRLF. Gzip, a byte-order mark, UTF-16
// and bare CR line ends make no difference. Everything here throws Error, naming the file.
class ByteStream {
 public:
  explicit ByteStream(const std::filesystem::path& path);

  // Fills `buffer`, unless the file ends first, and returns how many bytes it holds.
  std::size_t read(std::span<char> buffer);
  // How much of the file on disk has been read. For a pipe it is the largest number.
  [[nodiscard]] std::uint64_t bytes_on_disk() const;
  // The path, for a message.
  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  std::size_t read_raw(std::span<char> buffer);
  std::string read_block();
  // Refills `ready_`, and returns false at the end of the file.
  bool decode_block();

  std::string place_;
  std::unique_ptr<gzFile_s, Closer> file_;
  std::uint64_t raw_bytes_ = 0;
  std::string ready_;
  Decoder decoder_;
  bool bare_returns_ = false;
};

// `text` and then all that the stream has left, which together may be `limit` bytes.
std::string read_rest(ByteStream& stream, std::string text, std::size_t limit);

}  // namespace retsim
