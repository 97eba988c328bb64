#include "audit/iceberg/avro.hpp"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "audit/iceberg/avro_codec.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

using Kind = AvroType::Kind;

constexpr std::string_view magic{"Obj\x01"};
constexpr std::size_t sync_bytes = 16;
constexpr std::uint64_t most_records = 10'000'000;
constexpr std::size_t most_header_keys = 1000;

[[noreturn]] void past_limit(std::string_view limit) {
  throw Error{fmt::format("it holds more than {}. Rewrite it as smaller manifests.", limit)};
}

[[noreturn]] void damaged() {
  throw Error{"its Avro data is damaged or cut short. Copy it again."};
}

class AvroDecoder {
 public:
  explicit AvroDecoder(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) damaged();
    const std::string_view taken{rest_.data(), size};
    rest_.remove_prefix(size);
    return taken;
  }

  // Seven bits at a time, with the sign in the lowest bit.
  std::int64_t integer() {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      bits |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return static_cast<std::int64_t>((bits >> 1U) ^ (0 - (bits & 1U)));
    }
    damaged();
  }

  std::string_view bytes() { return take(static_cast<std::uint64_t>(integer())); }

  // Arrays and maps come in runs. A negative count is followed by the run's size in bytes.
  template <typename Item>
  void items(Item item) {
    for (std::int64_t count = integer(); count != 0; count = integer()) {
      if (count < 0) integer();
      for (const std::int64_t step = count < 0 ? 1 : -1; count != 0; count += step) {
        const std::size_t before = rest_.size();
        item();
        if (rest_.size() == before)
          break;  // Empty items take no bytes, so the rest need no reading.
      }
    }
  }

  // Without `leaves`, it only passes over the value.
  void value(const AvroType& type, AvroValue* leaves) {
    switch (type.kind) {
      case Kind::null:
        return;
      case Kind::integer:
        return keep(type, integer(), leaves);
      case Kind::bytes:
        return keep(type, bytes(), leaves);
      case Kind::fixed:
        return keep(type, take(type.size), leaves);
      case Kind::record:
        for (const AvroType& field : type.parts) value(field, leaves);
        return;
      case Kind::choice: {
        const auto chosen = static_cast<std::uint64_t>(integer());
        if (chosen >= type.parts.size()) damaged();
        return value(type.parts[chosen], leaves);
      }
      case Kind::array: {
        const std::string_view start = rest_;
        items([&] { value(type.parts[0], nullptr); });
        return keep(type, start.substr(0, start.size() - rest_.size()), leaves);
      }
      case Kind::map:
        return items([&] {
          bytes();
          value(type.parts[0], nullptr);
        });
    }
  }

 private:
  template <typename Value>
  static void keep(const AvroType& type, Value value, AvroValue* leaves) {
    if (type.leaf && leaves != nullptr) leaves[*type.leaf] = value;
  }

  std::string_view rest_;
};

// Calls visit(count of records, stored bytes).
template <typename Visit>
void for_each_block(std::string_view blocks, std::string_view sync, Visit visit) {
  for (AvroDecoder file{blocks}; !file.rest().empty();) {
    const std::int64_t count = file.integer();
    const std::string_view stored = file.bytes();
    if (count < 0 || file.take(sync_bytes) != sync) damaged();
    visit(static_cast<std::uint64_t>(count), stored);
  }
}

}  // namespace

std::string read_avro_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > max_avro_file_size) past_limit("1 GiB");
  std::string bytes(error ? 0 : size, '\0');
  if (error || !std::ifstream{path, std::ios::binary}.read(bytes.data(), std::ssize(bytes)))
    throw Error{"cannot read it. Check its permissions."};
  return bytes;
}

void for_each_item(const AvroSchema& items, const AvroValue& array,
                   const std::function<void(AvroRecord)>& visit) {
  const auto* bytes = std::get_if<std::string_view>(&array);
  if (bytes == nullptr) return;
  absl::InlinedVector<AvroValue, 4> record(items.leaves.size());
  AvroDecoder decoder{*bytes};
  decoder.items([&] {
    std::ranges::fill(record, AvroValue{});
    decoder.value(items.root, record.data());
    visit({record.data(), record.size()});
  });
}

AvroFile::AvroFile(std::string_view bytes, std::size_t max_decompressed_size)
    : max_decompressed_size_(max_decompressed_size) {
  if (!bytes.starts_with(magic)) {
    throw Error{
        "it is not an Avro file: it may be empty, encrypted or overwritten. Copy it again."};
  }
  AvroDecoder cursor{bytes.substr(magic.size())};
  cursor.items([&] {
    const std::string_view key = cursor.bytes();
    header_[key] = cursor.bytes();
    if (header_.size() > most_header_keys) damaged();
  });
  sync_ = cursor.take(sync_bytes);
  blocks_ = cursor.rest();
  schema_ = avro_schema(header("avro.schema"));
  std::uint64_t records = 0;
  for_each_block(blocks_, sync_, [&](std::uint64_t count, std::string_view /*stored*/) {
    if ((records += count) > most_records) past_limit(with_commas(most_records) + " entries");
  });
}

std::string_view AvroFile::header(std::string_view key) const {
  const auto found = header_.find(key);
  return found == header_.end() ? "" : found->second;
}

void AvroFile::check_decompressed_size() const {
  std::size_t size = 0;
  for_each_block(blocks_, sync_, [&](std::uint64_t /*count*/, std::string_view stored) {
    decompress(header("avro.codec"), stored, [&](std::string_view piece) {
      if ((size += piece.size()) > max_decompressed_size_) {
        const std::size_t mebibytes = max_decompressed_size_ >> 20U;
        past_limit(mebibytes == 1024 ? "1 GiB once decompressed"
                                     : fmt::format("{} MiB once decompressed", mebibytes));
      }
    });
  });
}

void AvroFile::for_each(const std::function<void(AvroRecord)>& visit) const {
  // A file that expands more than real ones do is measured before it costs more memory.
  std::size_t room =
      std::min((std::size_t{16} << 20U) + 32 * blocks_.size(), max_decompressed_size_);
  std::string plain;
  const TakeBytes append = [&](std::string_view piece) {
    if (piece.size() > room) {
      check_decompressed_size();
      room = max_decompressed_size_;
    }
    room -= piece.size();
    plain += piece;
  };
  std::vector<AvroValue> record(schema_->leaves.size());
  for_each_block(blocks_, sync_, [&](std::uint64_t count, std::string_view stored) {
    plain.clear();
    decompress(header("avro.codec"), stored, append);
    if (count > plain.size()) damaged();
    AvroDecoder block{plain};
    for (std::uint64_t index = 0; index < count; ++index) {
      std::ranges::fill(record, AvroValue{});
      block.value(schema_->root, record.data());
      visit(record);
    }
    if (!block.rest().empty()) damaged();
  });
}

}  // namespace retsim::iceberg
