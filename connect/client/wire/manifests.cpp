#include "connect/client/wire/manifests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/iceberg/avro.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "connect/client/wire/avro_writer.hpp"

namespace retsim::client {
namespace {

using Status = ManifestEntry::Status;

constexpr int partition_field_id = 1000;

Value required_field(const char* name, int id, Value type) {
  return {{"name", name}, {"type", std::move(type)}, {"field-id", id}};
}

Value optional_field(const char* name, int id, Value type) {
  return required_field(name, id, Value::List{"null", std::move(type)}).add("default", {});
}

Value record_type(const std::string& name, Value::List fields) {
  return {{"type", "record"}, {"name", name}, {"fields", std::move(fields)}};
}

Value array_type(int element_id, Value items) {
  return {{"type", "array"}, {"items", std::move(items)}, {"element-id", element_id}};
}

// From a column's id to `type`.
Value column_map(int key_id, const char* type) {
  const Value pair = record_type(
      fmt::format("k{}_v{}", key_id, key_id + 1),
      {required_field("key", key_id, "int"), required_field("value", key_id + 1, type)});
  return {{"type", "array"}, {"items", pair}, {"logicalType", "map"}};
}

Value partition_type(const Layout& layout) {
  if (!layout.is_partitioned) return record_type("r102", {});
  Value type = layout.width ? "int" : "string";
  if (layout.width == Unit::day) type = Value{{"type", "int"}, {"logicalType", "date"}};
  return record_type("r102", {optional_field(partition_field_name, partition_field_id, type)});
}

std::string entry_schema(const Layout& layout) {
  const Value data_file = record_type(
      "r2", {required_field("content", 134, "int"), required_field("file_path", 100, "string"),
             required_field("file_format", 101, "string"),
             required_field("partition", 102, partition_type(layout)),
             required_field("record_count", 103, "long"),
             required_field("file_size_in_bytes", 104, "long"),
             optional_field("column_sizes", 108, column_map(117, "long")),
             optional_field("value_counts", 109, column_map(119, "long")),
             optional_field("null_value_counts", 110, column_map(121, "long")),
             optional_field("nan_value_counts", 137, column_map(138, "long")),
             optional_field("lower_bounds", 125, column_map(126, "bytes")),
             optional_field("upper_bounds", 128, column_map(129, "bytes")),
             optional_field("key_metadata", 131, "bytes"),
             optional_field("split_offsets", 132, array_type(133, "long")),
             optional_field("equality_ids", 135, array_type(136, "int")),
             optional_field("sort_order_id", 140, "int")});
  return json_line(record_type("manifest_entry", {required_field("status", 0, "int"),
                                                  optional_field("snapshot_id", 1, "long"),
                                                  optional_field("sequence_number", 3, "long"),
                                                  optional_field("file_sequence_number", 4, "long"),
                                                  required_field("data_file", 2, data_file)}));
}

std::string list_schema() {
  const Value summary = record_type("r508", {required_field("contains_null", 509, "boolean"),
                                             optional_field("contains_nan", 518, "boolean"),
                                             optional_field("lower_bound", 510, "bytes"),
                                             optional_field("upper_bound", 511, "bytes")});
  return json_line(record_type(
      "manifest_file",
      {required_field("manifest_path", 500, "string"),
       required_field("manifest_length", 501, "long"),
       required_field("partition_spec_id", 502, "int"), required_field("content", 517, "int"),
       required_field("sequence_number", 515, "long"),
       required_field("min_sequence_number", 516, "long"),
       required_field("added_snapshot_id", 503, "long"),
       required_field("added_files_count", 504, "int"),
       required_field("existing_files_count", 505, "int"),
       required_field("deleted_files_count", 506, "int"),
       required_field("added_rows_count", 512, "long"),
       required_field("existing_rows_count", 513, "long"),
       required_field("deleted_rows_count", 514, "long"),
       optional_field("partitions", 507, array_type(508, summary)),
       optional_field("key_metadata", 519, "bytes")}));
}

// Iceberg's single-value form, in which a number takes `size` bytes, the lowest first.
std::string bound_of(const Datum& datum, std::size_t size) {
  if (const auto* text = std::get_if<std::string>(&datum)) return *text;
  std::string bytes;
  const auto bits = static_cast<std::uint64_t>(std::get<std::int64_t>(datum));
  while (bytes.size() < size) bytes += static_cast<char>(bits >> (8 * bytes.size()));
  return bytes;
}

void write_partition(AvroWriter& out, const Datum& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    out.present().bytes(*text);
  } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
    out.present().number(*number);
  } else {
    out.null();
  }
}

// From column_sizes to upper_bounds.
void write_metrics(AvroWriter& out, const ContentFile& file, const Layout& layout) {
  if (file.lowest == Datum{} && !file.is_all_null) {
    out.null().null().null().null().null().null();
    return;
  }
  const auto for_time_column = [&]() -> AvroWriter& {
    return out.present().number(1).number(layout.time_column_id());
  };
  out.null();
  for_time_column().number(file.rows).end_array();
  for_time_column().number(file.is_all_null ? file.rows : 0).end_array();
  out.null();
  for (const Datum& bound : {file.lowest, file.highest}) {
    file.is_all_null ? out.null() : for_time_column().bytes(bound_of(bound, 8)).end_array();
  }
}

void write_partition_summary(AvroWriter& out, const ManifestFile& manifest) {
  std::set<Datum> values;
  for (const ManifestEntry& entry : manifest.entries) values.insert(entry.file.partition);
  const bool has_null = values.erase(Datum{}) > 0;
  out.number(1).boolean(has_null).present().boolean(false);
  if (values.empty()) {
    out.null().null();
  } else {
    out.present()
        .bytes(bound_of(*values.begin(), 4))
        .present()
        .bytes(bound_of(*values.rbegin(), 4));
  }
}

void write_counts(AvroWriter& out, const std::vector<ManifestEntry>& entries) {
  const auto statuses = {Status::added, Status::existing, Status::deleted};
  for (const Status status : statuses) {
    out.number(std::ranges::count(entries, status, &ManifestEntry::status));
  }
  for (const Status status : statuses) {
    std::int64_t rows = 0;
    for (const ManifestEntry& entry : entries) rows += entry.status == status ? entry.file.rows : 0;
    out.number(rows);
  }
}

// One record of a file that a client wrote.
struct ForeignRecord {
  template <typename Type>
  [[nodiscard]] std::optional<Type> find(std::int64_t id, const char* name) const {
    const std::optional<std::size_t> leaf = schema.find(id, name);
    const Type* value = leaf ? std::get_if<Type>(&record[*leaf]) : nullptr;
    return value != nullptr ? std::optional{*value} : std::nullopt;
  }
  [[nodiscard]] std::int64_t number(std::int64_t id, const char* name, std::int64_t usual) const {
    return find<std::int64_t>(id, name).value_or(usual);
  }
  [[nodiscard]] std::string path(std::int64_t id, const char* name) const {
    const auto text = find<std::string_view>(id, name);
    if (!text) throw Error{fmt::format("a record has no '{}'.", name)};
    return std::string{*text};
  }

  const iceberg::AvroSchema& schema;
  iceberg::AvroRecord record;
};

template <typename Read>
auto read_records(std::string_view bytes, Read read) {
  constexpr std::size_t most_records = 10'000;
  constexpr std::size_t max_decompressed_size = 32UZ << 20U;
  const iceberg::AvroFile avro{bytes, max_decompressed_size};
  std::vector<std::invoke_result_t<Read, ForeignRecord>> items;
  avro.for_each([&](iceberg::AvroRecord record) {
    if (items.size() == most_records) throw Error{"it has over 10,000 records."};
    items.push_back(read(ForeignRecord{avro.schema(), record}));
  });
  return items;
}

}  // namespace

Value Layout::schema() {
  const auto column = [](int id, const char* name, const char* type) {
    return Value{{"id", id}, {"name", name}, {"required", false}, {"type", type}};
  };
  return {{"type", "struct"},
          {"schema-id", 0},
          {"fields", Value::List{column(1, "id", "long"), column(2, "instant", "timestamptz"),
                                 column(3, "label", "string")}}};
}

Value Layout::partition_fields() const {
  Value::List fields;
  if (!is_partitioned) return fields;
  fields.push_back(Value{{"name", partition_field_name},
                         {"transform", width ? name_of(*width) : "identity"},
                         {"source-id", time_column_id()},
                         {"field-id", partition_field_id}});
  return fields;
}

std::string write_manifest(const ManifestFile& manifest, const Layout& layout) {
  AvroWriter out;
  for (const ManifestEntry& entry : manifest.entries) {
    const ContentFile& file = entry.file;
    out.number(static_cast<int>(entry.status)).present().number(entry.snapshot_id);
    if (entry.status == Status::added) {
      out.null().null();  // A writer leaves them to be inherited from the manifest list.
    } else {
      out.present().number(entry.sequence_number).present().number(entry.sequence_number);
    }
    out.number(file.holds_deletes ? 1 : 0).bytes(file.path).bytes("PARQUET");
    if (layout.is_partitioned) write_partition(out, file.partition);
    write_metrics(out.number(file.rows).number(file.bytes), file, layout);
    out.null().null().null().null();
  }
  return out.file({{"avro.schema", entry_schema(layout)},
                   {"schema", json_line(Layout::schema())},
                   {"schema-id", "0"},
                   {"partition-spec", json_line(layout.partition_fields())},
                   {"partition-spec-id", "0"},
                   {"format-version", "2"},
                   {"content", manifest.holds_deletes ? "deletes" : "data"}},
                  manifest.entries.size());
}

std::string write_manifest_list(const std::vector<ManifestFile>& manifests, const Layout& layout) {
  AvroWriter out;
  for (const ManifestFile& manifest : manifests) {
    std::int64_t oldest = manifest.sequence_number;
    for (const ManifestEntry& entry : manifest.entries) {
      if (entry.is_live()) oldest = std::min(oldest, entry.sequence_number);
    }
    out.bytes(manifest.path)
        .number(manifest.bytes)
        .number(0)
        .number(manifest.holds_deletes ? 1 : 0);
    out.number(manifest.sequence_number).number(oldest).number(manifest.snapshot_id);
    write_counts(out, manifest.entries);
    out.present();
    if (layout.is_partitioned) write_partition_summary(out, manifest);
    out.end_array().null();
  }
  static const std::string schema = list_schema();
  return out.file({{"avro.schema", schema}, {"format-version", "2"}}, manifests.size());
}

std::vector<ManifestFile> read_manifest_list(std::string_view bytes) {
  return read_records(bytes, [](const ForeignRecord& record) {
    return ManifestFile{.path = record.path(500, "manifest_path"),
                        .bytes = record.number(501, "manifest_length", 0),
                        .holds_deletes = record.number(517, "content", 0) != 0,
                        .snapshot_id = record.number(503, "added_snapshot_id", 0),
                        .sequence_number = record.number(515, "sequence_number", 0)};
  });
}

std::vector<ManifestEntry> read_entries(std::string_view bytes, const ManifestFile& manifest) {
  return read_records(bytes, [&](const ForeignRecord& record) {
    const std::int64_t status = record.number(0, "status", -1);
    if (status < 0 || status > 2) throw Error{"an entry has no valid 'status'."};
    const std::int64_t rows = record.number(103, "data_file.record_count", 0);
    return ManifestEntry{static_cast<Status>(status),
                         record.number(1, "snapshot_id", manifest.snapshot_id),
                         record.number(3, "sequence_number", manifest.sequence_number),
                         {.path = record.path(100, "data_file.file_path"),
                          .holds_deletes = record.number(134, "data_file.content", 0) != 0,
                          .rows = std::clamp<std::int64_t>(rows, 0, INT32_MAX),
                          .bytes = record.number(104, "data_file.file_size_in_bytes", 0)}};
  });
}

}  // namespace retsim::client
