#include "base/byte_stream.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::size_t block_size = 1 << 16;
// Real files shrink about tenfold, and gzip can hide a thousandfold.
constexpr std::uint64_t most_expansion = 200;
constexpr std::uint64_t expansion_checked_from = 16 << 20;

gzFile open_file(const std::filesystem::path& path) {
  if (gzFile file = gzopen(path.c_str(), "rb")) return file;
  const char* cause = std::strerror(errno);
  throw Error{fmt::format("{}: cannot read it: {}. Check the path and its permissions.",
                          printable(path.string()), cause)};
}

}  // namespace

void ByteStream::Closer::operator()(gzFile_s* file) const { gzclose(file); }

ByteStream::ByteStream(const std::filesystem::path& path)
    : place_(printable(path.string())),
      file_(open_file(path)),
      ready_(read_block()),
      decoder_(ready_, place_) {
  ready_ = decoder_.decode(ready_, ready_.size() < block_size);
  const std::size_t first_end = ready_.find_first_of("\r\n");
  bare_returns_ = first_end != std::string::npos && ready_[first_end] == '\r' &&
                  ready_.find("\r\n") == std::string::npos;
}

std::size_t ByteStream::read(std::span<char> buffer) {
  std::size_t size = 0;
  while (size < buffer.size() && (!ready_.empty() || decode_block())) {
    const std::size_t copied = ready_.copy(buffer.data() + size, buffer.size() - size);
    ready_.erase(0, copied);
    size += copied;
  }
  if (!decoder_.converts()) size += read_raw(buffer.subspan(size));
  if (bare_returns_) std::ranges::replace(buffer.first(size), '\r', '\n');
  return size;
}

std::uint64_t ByteStream::bytes_on_disk() const { return gzoffset(file_.get()); }

// zlib passes a file that is not compressed straight from the kernel to the buffer.
std::size_t ByteStream::read_raw(std::span<char> buffer) {
  const int size = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (size < 0 || code != Z_OK) {
    throw Error{fmt::format(
        "{}: cannot read it to the end: {}. Check the path, or copy it again.", place_,
        code == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or cut short")};
  }
  raw_bytes_ += size;
  if (raw_bytes_ > expansion_checked_from && gzdirect(file_.get()) == 0 &&
      raw_bytes_ / most_expansion > bytes_on_disk()) {
    throw Error{fmt::format(
        "{}: it unpacks to more than {} times its size. If it is the right file, gunzip it.",
        place_, most_expansion)};
  }
  return size;
}

std::string ByteStream::read_block() {
  std::string block(block_size, '\0');
  block.resize(read_raw(block));
  return block;
}

bool ByteStream::decode_block() {
  if (!decoder_.converts()) return false;
  const std::string block = read_block();
  ready_ = decoder_.decode(block, block.size() < block_size);
  return !block.empty();
}

std::string read_rest(ByteStream& stream, std::string text, std::size_t limit) {
  // Blocks, since a string that grows by doubling would need thrice the limit to reach it.
  std::vector<std::string> blocks;
  std::size_t size = text.size();
  do {
    std::string& block = blocks.emplace_back(block_size, '\0');
    block.resize(stream.read(block));
    if ((size += block.size()) > limit) {
      throw Error{fmt::format("{}: it is larger than {} MiB. Check that it is the right file.",
                              stream.place(), limit >> 20)};
    }
  } while (blocks.back().size() == block_size);
  text.reserve(size);
  for (const std::string& block : blocks) text += block;
  return text;
}

}  // namespace retsim
