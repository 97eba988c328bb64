#include "properties/invariants/judge/vacuum_files.hpp"

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "base/text.hpp"
#include "sim/storage.hpp"

namespace retsim {
namespace {

using sim::PathParts;
using sim::split_path;

// Undoes every layer of escaping, so that spellings that might name one file get one key.
std::string unescape(std::string path) {
  const auto is_hex = [&](std::size_t at) {
    return at < path.size() && std::isxdigit(static_cast<unsigned char>(path[at])) != 0;
  };
  for (std::size_t at = path.find('%'); at != std::string::npos; at = path.find('%', at)) {
    if (is_hex(at + 1) && is_hex(at + 2)) {
      path.replace(at, 3, 1, static_cast<char>(std::stoi(path.substr(at + 1, 2), nullptr, 16)));
    } else {
      ++at;
    }
  }
  std::ranges::replace(path, '+', ' ');
  return path;
}

class FileIndexer {
 public:
  explicit FileIndexer(const VacuumRequest& request)
      : request_(request), location_(split_path(request.table.location)) {
    const std::string folder = backup_folder(request.table);
    const bool is_full_name = folder.starts_with('/') || folder.find(":/") != std::string::npos;
    backup_ = (is_full_name ? "" : location_.path) + split_path(folder).path + "/";
  }

  KnownFiles files() && {
    by_spelling_.reserve(request_.listing.size());
    for (const ListedFile& listed : request_.listing) list(listed);
    const TableMetadata& table = request_.table;
    in_pool_.resize(table.pool.size());
    in_manifests_.resize(table.manifests.size());
    for (const Snapshot& snapshot : table.snapshots) {
      for (const std::string& path : snapshot.files) refer(path).needed_by.push_back(&snapshot);
      for (const std::uint32_t manifest : snapshot.manifests) {
        for (KnownFile* file : files_in(manifest)) file->needed_by.push_back(&snapshot);
      }
    }
    for (const std::string& path : table.metadata_files) refer(path).tables_own = true;
    for (const Neighbour& neighbour : table.neighbours) {
      for (const std::string& path : neighbour.files) refer(path).neighbour = &neighbour;
    }
    return std::move(files_);
  }

 private:
  void list(const ListedFile& listed) {
    const PathParts spelling = split_path(listed.path);
    KnownFile& file = place(spelling);
    file.in_store = file.in_store || same_store(location_, spelling);
    // Two listed files with one key: either may be the one that the table means.
    file.doubtful = file.listed != nullptr || !file.in_store;
    file.listed = &listed;
    by_spelling_[listed.path] = &file;
  }

  const std::vector<KnownFile*>& files_in(std::uint32_t manifest) {
    std::vector<KnownFile*>& files = in_manifests_.at(manifest);
    if (!files.empty()) return files;
    const Manifest& listed = request_.table.manifests[manifest];
    files.reserve(listed.files.size() + listed.pooled.size());
    for (const std::string& path : listed.files) files.push_back(&refer(path));
    for (const std::uint32_t entry : listed.pooled) {
      KnownFile*& file = in_pool_.at(entry);
      if (file == nullptr) file = &refer(request_.table.pool[entry]);
      files.push_back(file);
    }
    return files;
  }

  KnownFile& refer(std::string_view path) {
    const auto [seen, is_new] = by_spelling_.try_emplace(path);
    if (!is_new) return *seen->second;
    const PathParts recorded = split_path(path);
    KnownFile& file = place(recorded);
    if (file.listed != nullptr && file.listed->path != path) {
      const PathParts listed = split_path(file.listed->path);
      file.doubtful =
          file.doubtful || listed.path != recorded.path || !same_store(recorded, listed);
    }
    seen->second = &file;
    return file;
  }

  KnownFile& place(const PathParts& spelling) {
    const std::size_t known = files_.size();
    // A listing is sorted, so its next file usually belongs at the end.
    KnownFile& file = files_.try_emplace(files_.end(), unescape(spelling.path))->second;
    if (files_.size() == known) return file;
    file.in_backup = spelling.path.starts_with(backup_);
    file.inside = !request_.table.location.empty() && spelling.path.starts_with(root_);
    if (!file.inside) return file;
    const std::string_view relative = std::string_view{spelling.path}.substr(root_.size());
    file.tables_own = relative == "metadata/version-hint.text";
    file.hidden = has_hidden_name(relative);
    file.marked =
        relative.starts_with("data/") && has_mark(relative.substr(0, relative.rfind('/')));
    return file;
  }

  [[nodiscard]] bool has_hidden_name(std::string_view path) const {
    while (!path.empty()) {
      const std::string_view name = path.substr(0, path.find('/'));
      if (is_hidden(name)) return true;
      path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    return false;
  }

  [[nodiscard]] bool is_hidden(std::string_view name) const {
    if (name.front() != '_' && name.front() != '.') return false;
    const auto& fields = request_.table.partition_fields;
    return std::ranges::none_of(
        fields, [&](const std::string& field) { return name.starts_with(field + "="); });
  }

  bool has_mark(std::string_view partition) {
    if (!marks_) {
      marks_.emplace();
      for (const ListedFile& listed : request_.listing) {
        const std::size_t name = listed.path.rfind('/');
        if (name != std::string::npos && listed.path.compare(name, 14, "/data_manifest") == 0) {
          marks_->insert(split_path(listed.path.substr(0, name)).path);
        }
      }
    }
    return !marks_->empty() && marks_->contains(backup_ + std::string{partition});
  }

  [[nodiscard]] bool same_store(const PathParts& recorded, const PathParts& listed) const {
    if (!recorded.scheme.empty() && recorded.scheme != listed.scheme) return false;
    if (recorded.authority.empty() || recorded.authority == listed.authority) return true;
    std::set<std::string> names{recorded.authority};
    for (std::size_t known = 0; known < names.size();) {
      known = names.size();
      for (const auto& [one, other] : request_.aliases) {
        if (names.contains(lower_case(one)) || names.contains(lower_case(other))) {
          names.insert({lower_case(one), lower_case(other)});
        }
      }
    }
    return names.contains(listed.authority);
  }

  const VacuumRequest& request_;
  PathParts location_;
  std::string root_ = location_.path + "/";
  std::string backup_;  // With its last slash.
  std::optional<std::set<std::string>> marks_;
  std::unordered_map<std::string_view, KnownFile*> by_spelling_;
  std::vector<KnownFile*> in_pool_;
  std::vector<std::vector<KnownFile*>> in_manifests_;
  KnownFiles files_;
};

}  // namespace

bool KnownFile::may_be_orphan(const VacuumTerms& terms) const {
  return terms.orphan_cutoff && inside && (!hidden || terms.may_remove_hidden) && !in_backup &&
         has_known_age() && listed->modified_at < terms.orphan_cutoff &&
         !(terms.spares_old_metadata && listed->path.ends_with("metadata.json"));
}

bool KnownFile::is_due_orphan(const VacuumTerms& terms) const {
  return may_be_orphan(terms) && !hidden && !is_referenced() && !doubtful;
}

std::string file_key(std::string_view spelling) { return unescape(split_path(spelling).path); }

KnownFiles known_files(const VacuumRequest& request) { return FileIndexer{request}.files(); }

}  // namespace retsim
