#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace retsim::iceberg {

struct AvroType {
  enum class Kind : std::uint8_t { null, integer, bytes, fixed, record, choice, array, map };

  Kind kind = Kind::null;
  std::size_t size = 0;             // Of a fixed type. Booleans and floats count as such.
  std::optional<std::size_t> leaf;  // Where its value goes, unless it is inside a map.
  std::vector<AvroType> parts;      // Fields, alternatives, or the one type of the items.
};

struct AvroSchema;

// A field that holds a single value or an array, however deep among records it is.
struct AvroLeaf {
  std::string name;                         // "data_file.partition.ts_day"
  std::optional<std::int64_t> id;           // Iceberg's field id.
  std::shared_ptr<const AvroSchema> items;  // Of an array, whose value is its undecoded bytes.
};

struct AvroSchema {
  AvroType root;
  std::vector<AvroLeaf> leaves;

  // By Iceberg's id or, where the writer gave none, by name.
  [[nodiscard]] std::optional<std::size_t> find(std::int64_t id, std::string_view name) const;
};

// Throws Error. A table's thousands of manifests share a few schemas, so each thread caches them.
std::shared_ptr<const AvroSchema> avro_schema(std::string_view json);

}  // namespace retsim::iceberg
