// A table's files and their rows. Each path is interned, so a snapshot is a list of numbers.

#include <algorithm>
#include <cassert>
#include <utility>

#include "model/vacuum/path.hpp"
#include "sim/catalog.hpp"

namespace retsim::sim {
namespace {

auto path_in(const TableState& table) {
  return [&table](FileId file) -> std::string_view { return table.path(file); };
}

}  // namespace

std::optional<FileId> TableState::file_at(std::string_view path) const {
  const auto found = std::ranges::lower_bound(by_path_, path, {}, path_in(*this));
  if (found == by_path_.end() || metadata.pool[*found] != path) return {};
  return *found;
}

bool TableState::lists(const Snapshot& snapshot, std::string_view path) const {
  const std::optional<FileId> file = file_at(path);
  return file && std::ranges::count(files(&snapshot), *file) > 0;
}

bool TableState::is_data_file(std::string_view path) const {
  return !relative_part(path, metadata.location).starts_with("metadata/") &&
         file_name_of(path).find("-deletes.") == std::string_view::npos;
}

std::vector<std::string> TableState::data_files() const {
  std::vector<std::string> paths;
  for (const FileId file : files(resolve(""))) {
    if (is_data_file(path(file))) paths.push_back(path(file));
  }
  return paths;
}

std::vector<const Row*> TableState::rows_in(std::span<const FileId> files) const {
  std::vector<const Row*> found;
  for (const FileId file : files) {
    if (!rows_by_file_[file]) continue;
    if (found.empty()) found.reserve(files.size());
    for (const Row& row : *rows_by_file_[file]) found.push_back(&row);
  }
  return found;
}

FileChanges TableState::changes_between(const Snapshot* from, const Snapshot* to) const {
  // A child keeps its parent's order and adds files at the end, so one pass leaves little to sort.
  FileChanges rough;
  const std::span<const FileId> after = files(to);
  auto next = after.begin();
  for (const FileId file : files(from)) {
    if (next != after.end() && *next == file) {
      ++next;
    } else {
      rough.removed.push_back(file);
    }
  }
  rough.added.assign(next, after.end());
  const auto by_path = [&](FileId left, FileId right) { return path(left) < path(right); };
  std::ranges::sort(rough.removed, by_path);
  std::ranges::sort(rough.added, by_path);

  // A file that has only changed its place is in both lists.
  FileChanges changes;
  std::ranges::set_difference(rough.removed, rough.added, std::back_inserter(changes.removed),
                              by_path);
  std::ranges::set_difference(rough.added, rough.removed, std::back_inserter(changes.added),
                              by_path);
  return changes;
}

FileId TableState::intern(std::string path) {
  const auto place = std::ranges::lower_bound(by_path_, std::string_view{path}, {}, path_in(*this));
  if (place != by_path_.end() && metadata.pool[*place] == path) return *place;
  const auto file = static_cast<FileId>(metadata.pool.size());
  by_path_.insert(place, file);
  metadata.pool.push_back(std::move(path));
  rows_by_file_.emplace_back();
  return file;
}

void TableState::add_manifest(Snapshot& snapshot, std::vector<FileId> inherited) {
  snapshot.manifests = {static_cast<std::uint32_t>(metadata.manifests.size())};
  Manifest& manifest = metadata.manifests.emplace_back(Manifest{.pooled = std::move(inherited)});
  manifest.pooled.reserve(manifest.pooled.size() + snapshot.files.size());
  for (std::string& path : std::exchange(snapshot.files, {})) {
    manifest.pooled.push_back(intern(std::move(path)));
  }
}

void TableState::give_rows(std::vector<Row> new_rows, std::uint64_t manifest) {
  for (Row& row : new_rows) row.manifest = manifest;
  if (new_rows.size() > 1) std::ranges::stable_sort(new_rows, {}, &Row::file);
  for (auto first = new_rows.begin(); first != new_rows.end();) {
    const auto end = std::find_if(first + 1, new_rows.end(),
                                  [&](const Row& row) { return row.file != first->file; });
    const std::optional<FileId> file = file_at(first->file);
    assert(file);
    if (file && !rows_by_file_[*file]) {
      rows_by_file_[*file] = std::make_shared<const std::vector<Row>>(
          std::make_move_iterator(first), std::make_move_iterator(end));
    }
    first = end;
  }
}

void TableState::relist(const Snapshot& snapshot, const std::vector<std::string>& paths) {
  std::vector<FileId>& listed = metadata.manifests[snapshot.manifests.at(0)].pooled;
  listed.clear();
  for (const std::string& path : paths) listed.push_back(intern(path));
  std::erase_if(summaries_[snapshot.manifests[0]].added,
                [&](FileId file) { return std::ranges::count(listed, file) == 0; });
  if (&snapshot == resolve("")) rows = rows_in(listed);
}

void TableState::forget_unlisted_files() {
  std::vector<std::uint8_t> is_listed(metadata.pool.size());
  std::uint32_t kept = 0;
  for (Snapshot& snapshot : metadata.snapshots) {
    for (const FileId file : files(&snapshot)) is_listed[file] = 1;
    std::uint32_t& manifest = snapshot.manifests.at(0);
    assert(manifest >= kept);
    std::swap(metadata.manifests[kept], metadata.manifests[manifest]);
    std::swap(summaries_[kept], summaries_[manifest]);
    manifest = kept++;
  }
  metadata.manifests.resize(kept);
  summaries_.resize(kept);
  keep_only(is_listed);
}

void TableState::keep_only(const std::vector<std::uint8_t>& is_listed) {
  std::vector<FileId> new_ids(is_listed.size());
  FileId kept = 0;
  for (FileId file = 0; file < is_listed.size(); ++file) {
    if (is_listed[file] == 0) continue;
    metadata.pool[kept].swap(metadata.pool[file]);
    rows_by_file_[kept].swap(rows_by_file_[file]);
    new_ids[file] = kept++;
  }
  metadata.pool.resize(kept);
  rows_by_file_.resize(kept);

  const auto renumber = [&](std::vector<FileId>& files) {
    for (FileId& file : files) file = new_ids[file];
  };
  std::erase_if(by_path_, [&](FileId file) { return is_listed[file] == 0; });
  for (Manifest& manifest : metadata.manifests) renumber(manifest.pooled);
  for (Summary& summary : summaries_) renumber(summary.added);
  renumber(by_path_);
}

}  // namespace retsim::sim
