#include "connect/client/wire/avro_writer.hpp"

namespace retsim::client {

AvroWriter& AvroWriter::number(std::int64_t value) {
  auto zigzag = (static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? ~std::uint64_t{} : 0);
  for (; zigzag >= 0x80; zigzag >>= 7U) encoded_ += static_cast<char>(zigzag | 0x80U);
  encoded_ += static_cast<char>(zigzag);
  return *this;
}

AvroWriter& AvroWriter::bytes(std::string_view value) {
  number(std::ssize(value)).encoded_ += value;
  return *this;
}

AvroWriter& AvroWriter::boolean(bool value) {
  encoded_ += static_cast<char>(value);
  return *this;
}

std::string AvroWriter::file(const std::map<std::string, std::string>& header,
                             std::size_t records) const {
  constexpr std::string_view sync_marker = "retsim-avro-sync";
  AvroWriter whole;
  whole.encoded_ = "Obj\x01";
  whole.number(std::ssize(header) + 1).bytes("avro.codec").bytes("null");
  for (const auto& [key, value] : header) whole.bytes(key).bytes(value);
  whole.end_array().encoded_ += sync_marker;
  if (records > 0) {
    whole.number(static_cast<std::int64_t>(records)).bytes(encoded_).encoded_ += sync_marker;
  }
  return std::move(whole.encoded_);
}

}  // namespace retsim::client
