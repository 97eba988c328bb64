#include "audit/iceberg/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/byte_stream.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"

namespace retsim::iceberg {
namespace {

constexpr std::size_t max_metadata_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_name_bytes = 4096;
constexpr std::size_t max_columns = 100'000;
constexpr std::size_t max_partition_fields = 10'000;
constexpr std::int64_t newest_format = 3;

void require_at_most(std::size_t count, std::size_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error{fmt::format("it has more than {} {}. Check that it is the right file.",
                          with_commas(limit), what)};
}

Tree parse_metadata(std::string_view content) {
  if (trim(content).empty()) throw Error{"the file is empty. Check that it was saved completely."};
  return parse_json(content,
                    {.remedy = "Iceberg would not load it either; name an intact metadata file.",
                     .max_depth = 1024,
                     .max_values = 20'000'000});
}

Instant time_in_calendar(std::int64_t milliseconds) {
  constexpr std::int64_t last = end_of_year_9999.time_since_epoch() / std::chrono::milliseconds{1};
  return Instant{std::chrono::milliseconds{std::clamp<std::int64_t>(milliseconds, 0, last - 1)}};
}

// Writers put the header's keys near the start, and a table may have thousands of large old
// metadata files.
std::string read_head(ByteStream& stream) {
  std::string head(4096, '\0');
  head.resize(stream.read(head));
  return head;
}

class Reader {
 public:
  explicit Reader(Cursor json) : json_(json) {}

  Metadata read() && {
    read_header();
    read_schemas();
    read_specs();
    for (const Cursor snapshot : json_.items("snapshots")) read_snapshot(snapshot);
    read_refs();
    read_other_files();
    return std::move(result_);
  }

 private:
  // retsim has no use for these, but Iceberg refuses a file without them.
  void require_integers(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) static_cast<void>(json_[key].integer());
  }

  void read_header() {
    const std::int64_t version = table_.format_version = json_["format-version"].integer();
    if (version < 1 || version > newest_format) {
      throw Error{
          fmt::format("its format version is {}, and retsim knows only 1 to {}, so it cannot "
                      "tell which files are in use. Use a release that knows that version.",
                      version, newest_format)};
    }
    metadata_.location = json_["location"].text();
    while (metadata_.location.ends_with('/')) metadata_.location.pop_back();
    if (metadata_.location.empty()) json_["location"].fail("it is empty.");
    require_integers({"last-column-id"});
    result_.last_updated = time_in_calendar(json_["last-updated-ms"].integer());
    if (version > 1 || json_.find("table-uuid")) table_.uuid = json_["table-uuid"].text();
    if (version > 1) {
      for (const char* key : {"schemas", "partition-specs", "sort-orders"}) json_.require(key);
      require_integers({"last-sequence-number"});
    }
    if (version > 2) require_integers({"next-row-id"});
    for (const Cursor property : json_.members("properties")) {
      metadata_.properties[property.key()] = property.text();
    }
  }

  void add_columns(Cursor type, const std::string& lead) {
    for (const Cursor field : type.items("fields")) {
      const std::string name = lead + field["name"].text();
      require_at_most(name.size(), max_name_bytes, "bytes in the name of a column");
      const Cursor inner = field["type"];
      if (inner.is_map()) {
        add_columns(inner, name + ".");
      } else if (column_ids_.insert(field["id"].integer()).second) {
        table_.columns.push_back({field["id"].integer(), name, lower_case(field["type"].text())});
        require_at_most(table_.columns.size(), max_columns, "columns");
      }
    }
  }

  void read_schemas() {
    if (!json_.find("schemas")) return add_columns(json_["schema"], "");
    const std::vector<Cursor> schemas = json_.items("schemas");
    const std::int64_t id = json_["current-schema-id"].integer();
    const auto current = std::ranges::find_if(schemas, [&](Cursor schema) {
      return schema.find("schema-id", &Cursor::integer).value_or(0) == id;
    });
    if (current == schemas.end())
      json_.fail(fmt::format("no schema has the 'current-schema-id', {}.", id));
    add_columns(*current, "");
    const std::size_t current_columns = table_.columns.size();
    for (const Cursor schema : schemas) add_columns(schema, "");
    for (std::size_t at = current_columns; at < table_.columns.size(); ++at)
      table_.columns[at].is_dropped = true;
  }

  void add_spec(std::int64_t id, const std::vector<Cursor>& fields) {
    constexpr std::int64_t first_field_id = 1000;
    partition_fields_ += std::max<std::size_t>(fields.size(), 1);
    require_at_most(partition_fields_, max_partition_fields, "fields in its partition specs");
    audit::PartitionSpec spec{id};
    for (const Cursor field : fields) {
      const std::int64_t usual_id = first_field_id + std::ssize(spec.fields);
      const bool several_sources = field.find("source-ids").has_value();
      spec.fields.push_back({field.find("field-id", &Cursor::integer).value_or(usual_id),
                             several_sources
                                 ? field.find("source-id", &Cursor::integer).value_or(-1)
                                 : field["source-id"].integer(),
                             field["name"].text(), lower_case(field["transform"].text())});
      if (std::ranges::count(metadata_.partition_fields, spec.fields.back().name) == 0) {
        metadata_.partition_fields.push_back(spec.fields.back().name);
      }
    }
    table_.specs.push_back(std::move(spec));
  }

  void read_specs() {
    if (!json_.find("partition-specs")) return add_spec(0, json_["partition-spec"].items());
    if (table_.format_version > 1) require_integers({"last-partition-id"});
    for (const Cursor spec : json_.items("partition-specs")) {
      add_spec(spec["spec-id"].integer(), spec.items("fields"));
    }
    const std::int64_t id = json_["default-spec-id"].integer();
    std::ranges::sort(table_.specs, std::ranges::greater{}, [&](const audit::PartitionSpec& spec) {
      return std::pair{spec.id == id, spec.id};
    });
    if (table_.specs.empty() || table_.specs[0].id != id) {
      json_.fail(fmt::format("no partition spec has the 'default-spec-id', {}.", id));
    }
  }

  static Instant time_of(Cursor snapshot) {
    const std::chrono::sys_time<std::chrono::milliseconds> at{
        std::chrono::milliseconds{snapshot["timestamp-ms"].integer()}};
    using std::chrono::floor;
    if (at < floor<std::chrono::seconds>(start_of_year_1) ||
        at >= floor<std::chrono::seconds>(end_of_year_9999)) {
      throw Error{fmt::format("snapshot {} has a time outside the years 1 to 9999. Correct it.",
                              snapshot["snapshot-id"].integer())};
    }
    return at;
  }

  void read_snapshot(Cursor json) {
    Snapshot snapshot{.id = std::to_string(json["snapshot-id"].integer()), .at = time_of(json)};
    if (const auto parent = json.find("parent-snapshot-id", &Cursor::integer)) {
      snapshot.parent = std::to_string(*parent);
    }
    if (!positions_.emplace(snapshot.id, metadata_.snapshots.size()).second) {
      json_.fail(fmt::format("two snapshots have the id {}.", snapshot.id));
    }
    SnapshotSource source;
    if (json.find("manifest-list") || !json.find("manifests")) {
      source.manifest_list = json["manifest-list"].text();
      if (source.manifest_list.empty()) json["manifest-list"].fail("it is empty.");
      snapshot.files.push_back(source.manifest_list);
    } else {
      source.manifests = json.texts("manifests");
    }
    const std::optional<Cursor> summary = json.find("summary");
    const std::optional<Cursor> total = summary ? summary->find("total-data-files") : std::nullopt;
    if (total && total->is_text()) source.data_files = parse_integer(total->text()).value_or(0);
    const auto picked = summary ? summary->find("source-snapshot-id") : std::nullopt;
    table_.snapshot_lineage.push_back(
        {picked && picked->is_text() ? picked->text() : "", !source.manifest_list.empty()});
    metadata_.snapshots.push_back(std::move(snapshot));
    result_.sources.push_back(std::move(source));
  }

  static Ref ref_of(Cursor json) {
    const std::string type = lower_case(json["type"].text());
    if (type != "branch" && type != "tag")
      json["type"].fail(fmt::format("{} is not a type of ref.", in_quotes(type)));
    const auto limit = [&](const char* key) {
      return json.find(key, [](Cursor value) { return value.integer_in(1, INT64_MAX); });
    };
    return {std::to_string(json["snapshot-id"].integer()),
            type == "tag" ? RefType::tag : RefType::branch, limit("max-ref-age-ms"),
            limit("max-snapshot-age-ms"), limit("min-snapshots-to-keep")};
  }

  void read_refs() {
    for (const Cursor ref : json_.members("refs")) metadata_.refs[ref.key()] = ref_of(ref);
    const std::int64_t current = json_.find("current-snapshot-id", &Cursor::integer).value_or(-1);
    if (current != -1) metadata_.refs.emplace(main_branch, Ref{std::to_string(current)});
    for (const auto& [name, ref] : metadata_.refs) {
      if (name == main_branch && ref.snapshot != std::to_string(current)) {
        json_.fail("the branch 'main' is not at the 'current-snapshot-id'.");
      }
      if (!positions_.contains(ref.snapshot)) {
        json_.fail(fmt::format("{} points at snapshot {}, which it lacks.", in_quotes(name),
                               ref.snapshot));
      }
    }
  }

  void read_other_files() {
    for (const Cursor entry : json_.items("metadata-log")) {
      metadata_.metadata_files.push_back(entry["metadata-file"].text());
      table_.previous_metadata_file = metadata_.metadata_files.back();
    }
    for (const char* key : {"statistics", "partition-statistics"}) {
      for (const Cursor entry : json_.items(key)) {
        const auto owner = positions_.find(std::to_string(entry["snapshot-id"].integer()));
        auto& files = owner == positions_.end() ? metadata_.metadata_files
                                                : metadata_.snapshots[owner->second].files;
        files.push_back(entry["statistics-path"].text());
      }
    }
  }

  Cursor json_;
  Metadata result_;
  audit::Table& table_ = result_.table;
  TableMetadata& metadata_ = table_.state.table;
  std::map<std::string, std::size_t> positions_;
  std::set<std::int64_t> column_ids_;
  std::size_t partition_fields_ = 0;
};

}  // namespace

Metadata read_metadata(const std::filesystem::path& file) {
  ByteStream stream{file};
  std::string content = read_rest(stream, "", max_metadata_bytes);
  try {
    const Tree tree = parse_metadata(std::exchange(content, {}));
    if (!Cursor{tree}.has("view-uuid")) return Reader{Cursor{tree}}.read();
  } catch (const Error& error) {
    throw Error{fmt::format("{}: {}", stream.place(), error.what())};
  }
  throw NotATable{stream.place() +
                  ": it describes a view, which has no files to maintain. Name a table."};
}

std::optional<std::string> uuid_in(const std::filesystem::path& file) {
  constexpr std::string_view key = "\"table-uuid\"";
  try {
    ByteStream stream{file};
    const std::string head = read_head(stream);
    const std::size_t at = head.find(key);
    if (at != std::string::npos) {
      const auto parts = split(std::string_view{head}.substr(at + key.size()), '"');
      if (parts.size() > 2 && trim(parts[0]) == ":") return std::string{parts[1]};
    }
    const Tree tree = parse_metadata(read_rest(stream, head, max_metadata_bytes));
    return Cursor{tree}["table-uuid"].text();
  } catch (const Error&) {
    return {};
  }
}

Instant read_last_updated(const std::filesystem::path& file) {
  constexpr std::string_view key = "\"last-updated-ms\"";
  try {
    ByteStream stream{file};
    const std::string head = read_head(stream);
    if (const std::size_t offset = head.find(key); offset != std::string::npos) {
      std::string_view rest = std::string_view{head}.substr(offset + key.size());
      take(rest, ": \t\r\n");
      const auto milliseconds = parse_integer(take(rest, "0123456789"));
      if (milliseconds && !rest.empty()) return time_in_calendar(*milliseconds);
    }
    return read_metadata(file).last_updated;
  } catch (const Error&) {
    return Instant::max();
  }
}

bool is_metadata_name(std::string_view name) {
  return !name.starts_with('.') &&
         (name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz"));
}

std::optional<std::int64_t> version_in(std::string_view name) {
  if (name.starts_with('v')) return parse_integer(name.substr(1, name.find('.') - 1));
  // A bare UUID, which a failed commit leaves behind, may also begin with eight digits.
  const std::string_view stem = name.substr(0, name.find('.'));
  const bool bare_uuid = stem.size() == 36 && std::ranges::count(stem, '-') == 4;
  return bare_uuid ? std::nullopt : parse_integer(stem.substr(0, stem.find('-')));
}

}  // namespace retsim::iceberg
