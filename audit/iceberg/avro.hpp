#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "audit/iceberg/avro_schema.hpp"

// Avro container files, as far as manifests need. The Avro C library shows neither a file's header
// nor the field ids by which Iceberg finds its columns, and it reads no zstandard.
namespace retsim::iceberg {

inline constexpr std::size_t max_avro_file_size = 1UZ << 30U;  // Stored or decompressed.

using AvroValue = std::variant<std::monostate, std::int64_t, std::string_view>;
// A value for each leaf of the schema. Its text lasts until the next record.
using AvroRecord = std::span<const AvroValue>;

// Throws Error, without naming the file.
std::string read_avro_bytes(const std::filesystem::path& path);

// Decodes the value of a leaf that has `items`. A null array has none.
void for_each_item(const AvroSchema& items, const AvroValue& array,
                   const std::function<void(AvroRecord)>& visit);

// Views the bytes. Any damage that the format can reveal throws Error.
class AvroFile {
 public:
  // `max_decompressed_size` is in bytes, and a multiple of 1 MiB.
  explicit AvroFile(std::string_view bytes, std::size_t max_decompressed_size = max_avro_file_size);

  [[nodiscard]] const AvroSchema& schema() const { return *schema_; }
  // "" if the header has no such key.
  [[nodiscard]] std::string_view header(std::string_view key) const;
  void for_each(const std::function<void(AvroRecord)>& visit) const;

 private:
  void check_decompressed_size() const;

  std::size_t max_decompressed_size_;
  std::map<std::string_view, std::string_view> header_;
  std::shared_ptr<const AvroSchema> schema_;
  std::string_view sync_;
  std::string_view blocks_;
};

}  // namespace retsim::iceberg
