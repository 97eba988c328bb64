#include "connect/client/wire/snapshot_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::client {
namespace {

bool holds_deletes(std::string_view path) { return path.find("-deletes.") != path.npos; }

// Like real ids, they need all 63 bits and are in no order.
std::int64_t snapshot_id_for(std::string_view name) {
  return static_cast<std::int64_t>(sim::Fingerprint{}.add(name).value() >> 1U);
}

// As Iceberg's transforms count them.
std::int64_t periods_since_1970(Instant at, Unit width) {
  if (width == Unit::hour) return floor<std::chrono::hours>(at).time_since_epoch().count();
  if (width == Unit::day) return floor<std::chrono::days>(at).time_since_epoch().count();
  const Civil civil = civil_of(utc_reading(at));
  return width == Unit::year ? civil.year - 1970 : (civil.year - 1970) * 12 + civil.month - 1;
}

Datum label_in_path(std::string_view path) {
  const std::string folder = fmt::format("/{}=", partition_field_name);
  const std::size_t at = path.find(folder);
  if (at == std::string_view::npos) return {};
  path.remove_prefix(at + folder.size());
  return percent_decoded(path.substr(0, path.find('/')));
}

std::set<std::string> paths_added_by(const SnapshotRecord& snapshot) {
  std::set<std::string> paths;
  for (const ManifestFile& manifest : snapshot.manifests) {
    for (const ManifestEntry& entry : manifest.entries) {
      const bool is_added = entry.status == ManifestEntry::Status::added;
      if (is_added && entry.snapshot_id == snapshot.id) paths.insert(entry.file.path);
    }
  }
  return paths;
}

class SnapshotWriter {
 public:
  SnapshotWriter(const Snapshot& snapshot, const sim::TableState& table, Ledger& ledger,
                 Bucket& bucket)
      : snapshot_(snapshot), table_(table), ledger_(ledger), bucket_(bucket) {}

  void write() {
    const auto known = ledger_.snapshots.find(snapshot_.parent.value_or(""));
    const SnapshotRecord* parent = known == ledger_.snapshots.end() ? nullptr : &known->second;
    const bool inherits_all = snapshot_.parent && parent == nullptr;
    record_.id = snapshot_id_for(snapshot_.id);
    record_.sequence_number = ledger_.last_sequence_number += inherits_all ? 2 : 1;
    record_.at_ms = shown_ms(snapshot_.at, bucket_);
    if (snapshot_.parent) {
      record_.parent_id = parent != nullptr ? parent->id : snapshot_id_for(*snapshot_.parent);
    }

    for (const sim::FileId file : table_.files(&snapshot_)) {
      const std::string& path = table_.path(file);
      if (table_.is_data_file(path) || holds_deletes(path)) unplaced_.insert(path);
    }
    if (parent != nullptr) {
      for (const ManifestFile& manifest : parent->manifests) carry_over(manifest);
    }
    add_unplaced(false, inherits_all);
    add_unplaced(true, inherits_all);
    summarize();
    record_.manifest_list = metadata_path(fmt::format("snap-{}.avro", snapshot_.id));
    bucket_.take(sim::manifest_path(table_.metadata, snapshot_.id));
    bucket_.put(record_.manifest_list, write_manifest_list(record_.manifests, ledger_.layout),
                snapshot_.at);
    register_statistics();
    ledger_.snapshots[snapshot_.id] = record_;
  }

 private:
  using Status = ManifestEntry::Status;

  void carry_over(const ManifestFile& manifest) {
    ManifestFile rewritten{.holds_deletes = manifest.holds_deletes};
    const std::size_t removed_before = removed_;
    for (ManifestEntry entry : manifest.entries) {
      if (!entry.is_live()) continue;
      entry.status = unplaced_.erase(entry.file.path) > 0 ? Status::existing : Status::deleted;
      if (!entry.is_live()) {
        entry.snapshot_id = record_.id;
        ++removed_;
      }
      rewritten.entries.push_back(std::move(entry));
    }
    if (removed_ > removed_before) {
      add_manifest(std::move(rewritten));
    } else if (!rewritten.entries.empty()) {
      record_.manifests.push_back(manifest);
    }
  }

  void add_unplaced(bool of_deletes, bool are_inherited) {
    ManifestFile manifest{.holds_deletes = of_deletes};
    for (const std::string& path : unplaced_) {
      if (holds_deletes(path) != of_deletes) continue;
      ContentFile file = describe_file(path, table_, ledger_.layout, bucket_);
      manifest.entries.push_back(
          are_inherited
              ? ManifestEntry{Status::existing, record_.parent_id.value_or(0),
                              record_.sequence_number - 1, std::move(file)}
              : ManifestEntry{Status::added, record_.id, record_.sequence_number, std::move(file)});
    }
    if (!manifest.entries.empty()) add_manifest(std::move(manifest));
  }

  void add_manifest(ManifestFile manifest) {
    manifest.path = metadata_path(fmt::format("{}-m{}.avro", snapshot_.id, manifests_written_++));
    manifest.snapshot_id = record_.id;
    manifest.sequence_number = record_.sequence_number;
    std::string bytes = write_manifest(manifest, ledger_.layout);
    manifest.bytes = std::ssize(bytes);
    bucket_.put(manifest.path, std::move(bytes), snapshot_.at);
    record_.manifests.push_back(std::move(manifest));
  }

  void summarize() {
    const std::set<std::string> added = paths_added_by(record_);
    std::map<std::string, std::int64_t> counts{
        {"total-data-files", 0},   {"total-records", 0},          {"total-files-size", 0},
        {"total-delete-files", 0}, {"total-position-deletes", 0}, {"total-equality-deletes", 0}};
    for (const ContentFile& file : record_.live_files()) {
      ++counts[file.holds_deletes ? "total-delete-files" : "total-data-files"];
      counts[file.holds_deletes ? "total-position-deletes" : "total-records"] += file.rows;
      counts["total-files-size"] += file.bytes;
      if (added.contains(file.path)) {
        ++counts[file.holds_deletes ? "added-delete-files" : "added-data-files"];
      }
    }
    for (const auto& [key, count] : counts) record_.summary[key] = std::to_string(count);
    const bool removes = removed_ > 0 || counts.contains("added-delete-files");
    const bool adds = counts.contains("added-data-files");
    record_.summary["operation"] = !removes ? "append" : adds ? "overwrite" : "delete";
    // Expiry spares the files of a snapshot that was cherry-picked, which it knows only by this.
    for (const auto& [name, other] : ledger_.snapshots) {
      if (!adds || paths_added_by(other) != added) continue;
      record_.summary["source-snapshot-id"] = std::to_string(other.id);
    }
  }

  // A rival's snapshot lists its parent's statistics too, which are not its own.
  void register_statistics() {
    for (const sim::FileId file : table_.files(&snapshot_)) {
      const std::string& path = table_.path(file);
      const bool is_of_partitions = path.find("/partition-stats-") != std::string::npos;
      if (!is_of_partitions && !path.ends_with(".stats")) continue;
      Statistics& files = is_of_partitions ? ledger_.partition_statistics : ledger_.statistics;
      if (std::ranges::any_of(files, [&](const auto& one) { return one.second.first == path; })) {
        continue;
      }
      Value entry{{"snapshot-id", record_.id},
                  {"statistics-path", path},
                  {"file-size-in-bytes", bucket_.bytes_of(path).size()}};
      if (!is_of_partitions) {
        entry.add("file-footer-size-in-bytes", 4).add("blob-metadata", Value::List{});
      }
      files[record_.id] = {path, std::move(entry)};
    }
  }

  [[nodiscard]] std::string metadata_path(const std::string& name) const {
    return table_.metadata.location + "/metadata/" + name;
  }

  const Snapshot& snapshot_;
  const sim::TableState& table_;
  Ledger& ledger_;
  Bucket& bucket_;
  SnapshotRecord record_;
  std::set<std::string> unplaced_;  // Its files that are in no manifest yet.
  std::size_t removed_ = 0;
  int manifests_written_ = 0;
};

}  // namespace

std::int64_t shown_ms(Instant at, const Bucket& bucket) {
  return floor<std::chrono::milliseconds>(at + bucket.lead()).time_since_epoch().count();
}

ContentFile describe_file(const std::string& path, const sim::TableState& table,
                          const Layout& layout, const Bucket& bucket) {
  std::vector<const sim::Row*> rows;
  if (const std::optional<sim::FileId> known = table.file_at(path))
    rows = table.rows_in({&*known, 1});
  ContentFile file{.path = path,
                   .holds_deletes = holds_deletes(path),
                   .rows = std::max<std::int64_t>(std::ssize(rows), 1),
                   .bytes = std::ssize(bucket.bytes_of(path)),
                   .is_all_null = !rows.empty() && rows.front()->is_null};
  if (file.is_all_null) return file;
  if (!layout.width) {
    file.partition = label_in_path(path);
    if (!file.holds_deletes) file.lowest = file.highest = file.partition;
  } else if (!rows.empty()) {
    const auto [first, last] = std::ranges::minmax(rows, {}, &sim::Row::timestamp);
    file.partition = periods_since_1970(first->timestamp, *layout.width);
    file.lowest = first->timestamp.time_since_epoch().count();
    file.highest = last->timestamp.time_since_epoch().count();
  }
  return file;
}

void write_snapshot(const Snapshot& snapshot, const sim::TableState& table, Ledger& ledger,
                    Bucket& bucket) {
  SnapshotWriter{snapshot, table, ledger, bucket}.write();
}

}  // namespace retsim::client
