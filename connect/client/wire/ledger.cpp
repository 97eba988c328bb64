#include "connect/client/wire/ledger.hpp"

namespace retsim::client {
namespace {

Value snapshot_json(const SnapshotRecord& snapshot) {
  Value json{{"sequence-number", snapshot.sequence_number}, {"snapshot-id", snapshot.id}};
  json.add_unless_empty("parent-snapshot-id", snapshot.parent_id);
  json.add("timestamp-ms", snapshot.at_ms).add_unless_empty("summary", snapshot.summary);
  json.add("manifest-list", snapshot.manifest_list).add("schema-id", 0);
  return json;
}

Value ref_json(const Ref& ref, std::int64_t id) {
  Value json{{"snapshot-id", id}, {"type", ref.type == RefType::tag ? "tag" : "branch"}};
  json.add_unless_empty("min-snapshots-to-keep", ref.min_snapshots_to_keep);
  json.add_unless_empty("max-snapshot-age-ms", ref.max_snapshot_age_ms);
  json.add_unless_empty("max-ref-age-ms", ref.max_ref_age_ms);
  return json;
}

Value statistics_json(const Statistics& files) {
  return list_of(files, [](const auto& file) { return file.second.second; });
}

template <typename Log>
Value log_json(const Log& log, const char* key) {
  return list_of(log, [&](const auto& entry) {
    return Value{{"timestamp-ms", entry.first}, {key, entry.second}};
  });
}

Value only(Value item) {
  Value::List list;
  list.push_back(std::move(item));
  return list;
}

}  // namespace

std::vector<ContentFile> SnapshotRecord::live_files() const {
  std::vector<ContentFile> files;
  for (const ManifestFile& manifest : manifests) {
    for (const ManifestEntry& entry : manifest.entries) {
      if (entry.is_live()) files.push_back(entry.file);
    }
  }
  return files;
}

std::string Ledger::snapshot_name(std::int64_t id) const {
  for (const auto& [name, snapshot] : snapshots) {
    if (snapshot.id == id) return name;
  }
  return std::to_string(id);
}

std::vector<std::string> Ledger::files_of(const SnapshotRecord& snapshot) const {
  std::vector<std::string> paths;
  for (const ContentFile& file : snapshot.live_files()) paths.push_back(file.path);
  for (const ManifestFile& manifest : snapshot.manifests) paths.push_back(manifest.path);
  paths.push_back(snapshot.manifest_list);
  for (const Statistics* files : {&statistics, &partition_statistics}) {
    if (files->contains(snapshot.id)) paths.push_back(files->at(snapshot.id).first);
  }
  return paths;
}

Value Ledger::metadata(const TableMetadata& table) const {
  const auto id_at = [&](const Ref& ref) { return snapshots.at(ref.snapshot).id; };
  const auto main = table.refs.find(main_branch);
  return {{"format-version", 2},
          {"table-uuid", table_uuid},
          {"location", table.location},
          {"last-sequence-number", last_sequence_number},
          {"last-updated-ms", updated_ms},
          {"last-column-id", last_column_id},
          {"current-schema-id", 0},
          {"schemas", only(Layout::schema())},
          {"default-spec-id", 0},
          {"partition-specs", only({{"spec-id", 0}, {"fields", layout.partition_fields()}})},
          {"last-partition-id", last_partition_id()},
          {"default-sort-order-id", 0},
          {"sort-orders", only({{"order-id", 0}, {"fields", Value::List{}}})},
          {"properties", table.properties},
          {"current-snapshot-id", main == table.refs.end() ? -1 : id_at(main->second)},
          {"refs", map_of(table.refs, [&](const Ref& ref) { return ref_json(ref, id_at(ref)); })},
          {"snapshots",
           list_of(table.snapshots,
                   [&](const Snapshot& one) { return snapshot_json(snapshots.at(one.id)); })},
          {"statistics", statistics_json(statistics)},
          {"partition-statistics", statistics_json(partition_statistics)},
          {"snapshot-log", log_json(snapshot_log, "snapshot-id")},
          {"metadata-log", log_json(metadata_log, "metadata-file")}};
}

}  // namespace retsim::client
