#include "audit/iceberg/manifest_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "audit/iceberg/avro.hpp"
#include "audit/iceberg/statistics.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

constexpr std::int64_t status_added = 1;
constexpr std::int64_t status_deleted = 2;

// A field of Iceberg's specification, located in one file's schema.
class Field {
 public:
  Field(const AvroSchema& schema, std::int64_t id, const char* name)
      : leaf_(schema.find(id, name)), name_(name) {}

  void require() const {
    if (!leaf_) throw Error{fmt::format("it has no field '{}'. Copy it again.", name_)};
  }

  [[nodiscard]] std::optional<std::int64_t> optional_integer(AvroRecord record) const {
    const auto* value = leaf_ ? std::get_if<std::int64_t>(&record[*leaf_]) : nullptr;
    return value != nullptr ? std::optional{*value} : std::nullopt;
  }

  [[nodiscard]] std::int64_t integer(AvroRecord record, std::int64_t least,
                                     std::int64_t most) const {
    const auto value = optional_integer(record);
    if (!value || *value < least || *value > most) invalid();
    return *value;
  }

  // Old writers put -1 for a count that they did not know.
  [[nodiscard]] std::uint64_t count(AvroRecord record) const {
    return static_cast<std::uint64_t>(
        std::max<std::int64_t>(optional_integer(record).value_or(0), 0));
  }

  [[nodiscard]] bool equals_text(AvroRecord record, std::string_view text) const {
    const auto* value = leaf_ ? std::get_if<std::string_view>(&record[*leaf_]) : nullptr;
    return value != nullptr && equal_ignoring_case(*value, text);
  }

  [[nodiscard]] std::string_view path(AvroRecord record) const {
    const auto* value = leaf_ ? std::get_if<std::string_view>(&record[*leaf_]) : nullptr;
    if (value == nullptr || value->empty() || value->find('\0') != value->npos) invalid();
    return *value;
  }

 private:
  [[noreturn]] void invalid() const {
    throw Error{fmt::format("an entry has an impossible '{}'. Copy it again.", name_)};
  }

  std::optional<std::size_t> leaf_;
  const char* name_;
};

std::size_t spec_of(const AvroFile& avro, const ManifestRef& ref,
                    const std::vector<audit::PartitionSpec>& specs) {
  const std::int64_t id =
      ref.spec_id.value_or(parse_integer(avro.header("partition-spec-id")).value_or(0));
  const auto spec = std::ranges::find(specs, id, &audit::PartitionSpec::id);
  if (spec == specs.end()) {
    throw Error{
        fmt::format("it uses partition spec {}, which the metadata lacks. Check that both "
                    "belong to one table.",
                    id)};
  }
  return static_cast<std::size_t>(spec - specs.begin());
}

// "event.ts_day" is "event_x2Ets_day", because Avro allows few characters in a name.
std::string avro_name(std::string_view name) {
  std::string spelt;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (spelt.empty() && std::isdigit(byte) != 0) spelt += '_';
    spelt += std::isalnum(byte) != 0 || c == '_' || byte >= 0x80 ? std::string{c}
                                                                 : fmt::format("_x{:X}", byte);
  }
  return spelt;
}

// Neighbouring entries mostly share their partition, so only a change makes a new one.
class PartitionReader {
 public:
  PartitionReader(const AvroSchema& schema, const audit::PartitionSpec& spec, std::size_t index)
      : spec_index_(index) {
    for (const audit::PartitionField& field : spec.fields) {
      leaves_.push_back(schema.find(field.id, "data_file.partition." + avro_name(field.name)));
      if (!leaves_.back() && field.transform != "void") current_.is_read = false;
    }
  }

  std::uint32_t read(AvroRecord record, std::vector<audit::Partition>& partitions) {
    current_.spec = spec_index_;
    current_.values.resize(leaves_.size());
    for (std::size_t at = 0; at < leaves_.size(); ++at) {
      const auto leaf = leaves_[at];
      audit::PartitionValue& stored = current_.values[at];
      stored = {};
      if (!leaf) continue;
      const AvroValue& value = record[*leaf];
      if (const auto* number = std::get_if<std::int64_t>(&value)) stored = *number;
      if (const auto* text = std::get_if<std::string_view>(&value)) stored = std::string{*text};
    }
    if (partitions.empty() || partitions.back() != current_) partitions.push_back(current_);
    return static_cast<std::uint32_t>(partitions.size() - 1);
  }

 private:
  std::size_t spec_index_;
  std::vector<std::optional<std::size_t>> leaves_;
  audit::Partition current_;
};

}  // namespace

std::vector<ManifestRef> read_manifest_list(const std::filesystem::path& file) {
  const std::string bytes = read_avro_bytes(file);
  const AvroFile avro{bytes};
  const Field path{avro.schema(), 500, "manifest_path"};
  const Field spec_id{avro.schema(), 502, "partition_spec_id"};
  const Field content{avro.schema(), 517, "content"};
  const Field added{avro.schema(), 504, "added_files_count"};
  const Field existing{avro.schema(), 505, "existing_files_count"};
  const Field added_rows{avro.schema(), 512, "added_rows_count"};
  const Field existing_rows{avro.schema(), 513, "existing_rows_count"};
  const Field length{avro.schema(), 501, "manifest_length"};
  const Field snapshot_id{avro.schema(), 503, "added_snapshot_id"};
  path.require();
  std::vector<ManifestRef> refs;
  avro.for_each([&](AvroRecord record) {
    ManifestRef ref{.path = std::string{path.path(record)},
                    .spec_id = spec_id.optional_integer(record),
                    .holds_data = content.count(record) == 0,
                    .length_bytes = length.optional_integer(record),
                    .snapshot_id = snapshot_id.optional_integer(record)};
    if (added_rows.optional_integer(record) && existing_rows.optional_integer(record))
      ref.live_rows = added_rows.count(record) + existing_rows.count(record);
    if (added.optional_integer(record) && existing.optional_integer(record)) {
      ref.live_files = added.integer(record, 0, INT32_MAX) + existing.integer(record, 0, INT32_MAX);
    }
    refs.push_back(std::move(ref));
  });
  return refs;
}

LiveEntries read_manifest(const std::filesystem::path& file, const ManifestRef& ref,
                          const std::vector<audit::PartitionSpec>& specs,
                          const StatisticsWanted& wanted) {
  const std::string bytes = read_avro_bytes(file);
  const AvroFile avro{bytes};
  const Field status{avro.schema(), 0, "status"};
  const Field content{avro.schema(), 134, "data_file.content"};
  const Field path{avro.schema(), 100, "data_file.file_path"};
  const Field rows{avro.schema(), 103, "data_file.record_count"};
  const Field size{avro.schema(), 104, "data_file.file_size_in_bytes"};
  const Field snapshot_id{avro.schema(), 1, "snapshot_id"};
  const Field format{avro.schema(), 101, "data_file.file_format"};
  path.require();
  const std::size_t spec = spec_of(avro, ref, specs);
  PartitionReader partition{avro.schema(), specs[spec], spec};
  const StatisticsReader statistics{avro.schema()};
  LiveEntries live;
  if (ref.snapshot_id) live.changes.snapshot_id = std::to_string(*ref.snapshot_id);
  avro.for_each([&](AvroRecord record) {
    const std::uint32_t its_partition = partition.read(record, live.partitions);
    const std::int64_t entry_status = status.integer(record, 0, status_deleted);
    if (wanted.changes && entry_status == status_added)
      live.changes.added_files.push_back(static_cast<std::uint32_t>(live.paths.size()));
    if (wanted.changes && entry_status == status_deleted) {
      const auto id = snapshot_id.optional_integer(record);
      live.changes.deleted_entries.push_back(
          {std::string{path.path(record)}, id ? std::to_string(*id) : live.changes.snapshot_id,
           format.equals_text(record, "puffin") || path.path(record).ends_with(".puffin")});
    }
    if (entry_status == status_deleted) return;
    const bool is_data = content.count(record) == 0;
    if (wanted.column) live.statistics.push_back(statistics.of_column(record, *wanted.column));
    if (wanted.sample && is_data && live.paths.empty()) live.sample = statistics.of_all(record);
    live.hashes.push_back(std::hash<std::string>{}(live.paths.emplace_back(path.path(record))));
    live.files.push_back(
        {is_data ? rows.count(record) : 0, size.count(record), its_partition, is_data});
  });
  // A file that ends between two blocks is still valid Avro.
  if (std::ssize(live.paths) < ref.live_files && std::ssize(bytes) < ref.length_bytes) {
    throw Error{fmt::format(
        "it has {} bytes and {} live entries where its manifest list records {} and {}, so it may "
        "be cut short. Copy it again.",
        bytes.size(), live.paths.size(), ref.length_bytes.value_or(0), ref.live_files.value_or(0))};
  }
  return live;
}

}  // namespace retsim::iceberg
