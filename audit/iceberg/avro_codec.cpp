#include "audit/iceberg/avro_codec.hpp"

#include <fmt/core.h>
#include <snappy.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

using Piece = std::array<char, 1 << 16>;

[[noreturn]] void damaged(std::string_view codec) {
  throw Error{fmt::format("its {} data is damaged or cut short. Copy it again.", codec)};
}

void read_deflate(std::string_view block, const TakeBytes& take) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup{&stream, inflateEnd};
  stream.next_in = reinterpret_cast<const Bytef*>(block.data());
  stream.avail_in = static_cast<uInt>(block.size());
  Piece piece;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    // With Z_FINISH, zlib skips copying to its window when one call is enough.
    status = inflate(&stream, Z_FINISH);
    if (status != Z_STREAM_END && (status != Z_BUF_ERROR || stream.avail_out > 0))
      damaged("deflate");
    take({piece.data(), piece.size() - stream.avail_out});
  }
}

// Snappy cannot be read in pieces, but it expands at most 22 times. Avro appends the big-endian
// CRC-32 of the uncompressed data.
void read_snappy(std::string_view block, const TakeBytes& take) {
  constexpr std::size_t checksum_bytes = 4;
  constexpr std::size_t most_expansion = 22;
  if (block.size() < checksum_bytes) damaged("snappy");
  const std::string_view data = block.substr(0, block.size() - checksum_bytes);
  std::size_t size = 0;
  std::string plain;
  if (!snappy::GetUncompressedLength(data.data(), data.size(), &size) ||
      size > most_expansion * data.size() || !snappy::Uncompress(data.data(), data.size(), &plain))
    damaged("snappy");
  uLong expected = 0;
  for (const char byte : block.substr(data.size()))
    expected = expected << 8U | static_cast<unsigned char>(byte);
  if (crc32_z(0, reinterpret_cast<const Bytef*>(plain.data()), size) != expected) damaged("snappy");
  take(plain);
}

void read_zstandard(std::string_view block, const TakeBytes& take) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx};
  if (!context) throw std::bad_alloc{};
  ZSTD_inBuffer input{block.data(), block.size(), 0};
  Piece piece;
  for (bool done = false; !done;) {
    ZSTD_outBuffer output{piece.data(), piece.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(context.get(), &output, &input);
    const bool drained = input.pos == input.size;
    done = wanted == 0 && drained;
    if (ZSTD_isError(wanted) != 0 || (!done && drained && output.pos < piece.size()))
      damaged("zstandard");
    take({piece.data(), output.pos});
  }
}

}  // namespace

void decompress(std::string_view codec, std::string_view block, const TakeBytes& take) {
  if (codec == "null" || codec.empty()) return take(block);
  if (codec == "deflate") return read_deflate(block, take);
  if (codec == "snappy") return read_snappy(block, take);
  if (codec == "zstandard") return read_zstandard(block, take);
  throw Error{
      fmt::format("it is compressed with {}, and retsim reads only null, deflate, snappy and "
                  "zstandard. Rewrite the manifests with one of those.",
                  in_quotes(codec))};
}

}  // namespace retsim::iceberg
