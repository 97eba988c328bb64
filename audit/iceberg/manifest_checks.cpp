#include "audit/iceberg/manifest_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/findings.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {

void ManifestChecker::add_list_entry(std::uint32_t manifest, const ManifestRef& entry) {
  if (manifest == counts_.size())
    counts_.push_back({.rows = entry.live_rows, .holds_data = entry.holds_data});
  if (!entry.live_files) return;
  RecordedCounts& counts = counts_[manifest];
  counts.min_files = std::min(counts.min_files, *entry.live_files);
  counts.max_files = std::max(counts.max_files, *entry.live_files);
}

void ManifestChecker::add_repeated_manifest(std::size_t snapshot, std::uint32_t manifest) {
  repeated_manifests_.emplace_back(snapshot, manifest);
}

void ManifestChecker::check(const std::vector<SnapshotSource>& sources,
                            const std::vector<bool>& is_unreadable, audit::Table& table) const {
  check_counts(is_unreadable, table);
  check_summaries(sources, table);
  check_duplicates(table);
}

void ManifestChecker::check_counts(const std::vector<bool>& is_unreadable,
                                   audit::Table& table) const {
  const TableMetadata& metadata = table.state.table;
  bool has_row_note = false;
  for (std::size_t index = 0; index < counts_.size(); ++index) {
    const RecordedCounts& counts = counts_[index];
    const Manifest& manifest = metadata.manifests[index];
    if (is_unreadable[index]) continue;
    const std::int64_t file_count = std::ssize(manifest.pooled);
    const bool lacks_files = counts.max_files > file_count;
    if (lacks_files || counts.min_files < file_count) {
      // If entries are absent, their files would look like orphans.
      table.doubts.push_back(
          {manifest.files[0],
           fmt::format(
               "it is complete and has {} live entries, but a manifest list counts {}. That "
               "is a fault of the writer, and engines that trust the counts can skip or "
               "miscount files. Fix the writer, run rewrite_manifests, and expire the older "
               "snapshots.",
               file_count, lacks_files ? counts.max_files : counts.min_files),
           lacks_files});
      continue;
    }
    if (has_row_note || !counts.holds_data || !counts.rows) continue;
    std::uint64_t row_count = 0;
    for (const std::uint32_t file : manifest.pooled) row_count += table.contents[file].rows;
    has_row_note = row_count != *counts.rows;
    if (!has_row_note) continue;
    table.notes.push_back(fmt::format(
        "The manifest {} has {} live rows, but a manifest list counts {}. That is a fault of the "
        "writer. Maintenance does not read that count.",
        printable(audit::path_within(metadata.location, manifest.files[0])), row_count,
        *counts.rows));
  }
}

// A manifest list that ends between two blocks is still valid Avro.
void ManifestChecker::check_summaries(const std::vector<SnapshotSource>& sources,
                                      audit::Table& table) const {
  TableMetadata& metadata = table.state.table;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    Snapshot& snapshot = metadata.snapshots[index];
    if (snapshot.unreadable || sources[index].manifest_list.empty()) continue;
    std::int64_t file_count = 0;
    for (const std::uint32_t manifest : snapshot.manifests) {
      if (!counts_[manifest].holds_data) continue;
      file_count += std::max<std::int64_t>(std::ssize(metadata.manifests[manifest].pooled),
                                           counts_[manifest].max_files);
    }
    const bool repeats_manifest = std::ranges::binary_search(
        repeated_manifests_, index, {}, &std::pair<std::size_t, std::uint32_t>::first);
    if (file_count >= sources[index].data_files || repeats_manifest) continue;
    snapshot.unreadable = true;
    table.doubts.push_back(
        {sources[index].manifest_list,
         fmt::format("its manifests hold {} data files, but the snapshot's summary counts {}. If "
                     "this file has the same size in the store, that is a fault of the writer; "
                     "otherwise the copy is truncated.",
                     file_count, sources[index].data_files)});
  }
}

// Delete files are exempt: one Puffin file has an entry for each of its deletion vectors.
void ManifestChecker::check_duplicates(audit::Table& table) const {
  const TableMetadata& metadata = table.state.table;
  const Snapshot& current = audit::current_snapshot(table);
  std::vector<std::uint32_t> manifests = current.manifests;
  std::vector<bool> is_repeated(metadata.manifests.size());
  for (const auto& [snapshot, manifest] : repeated_manifests_) {
    if (&metadata.snapshots[snapshot] != &current || is_repeated[manifest]) continue;
    is_repeated[manifest] = true;
    manifests.push_back(manifest);
  }
  std::vector<std::uint32_t> first_manifest(metadata.pool.size(), UINT32_MAX);  // By file.
  const auto get_path = [&](std::uint32_t manifest) {
    return printable(audit::path_within(metadata.location, metadata.manifests[manifest].files[0]));
  };
  std::uint64_t duplicate_count = 0;
  audit::Doubt doubt;
  for (const std::uint32_t manifest : manifests) {
    for (const std::uint32_t file : metadata.manifests[manifest].pooled) {
      if (!table.contents[file].is_data) continue;
      if (first_manifest[file] == UINT32_MAX) {
        first_manifest[file] = manifest;
      } else if (duplicate_count++ == 0) {
        doubt = {metadata.pool[file],
                 fmt::format("it is live twice in the current snapshot, in {} and in {}",
                             get_path(first_manifest[file]), get_path(manifest))};
      }
    }
  }
  if (duplicate_count == 0) return;
  doubt.cause += fmt::format(
      " ({} in all). That is a fault of the writer: readers return these rows twice, and removing "
      "one entry can delete the file that the other needs. Fix the writer, and rewrite the table.",
      count_of(duplicate_count, "duplicate"));
  table.doubts.push_back(std::move(doubt));
}

}  // namespace retsim::iceberg
