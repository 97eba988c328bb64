#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// A row, which knows when it really happened. A file holds rows of one partition.
struct Row {
  std::uint64_t id = 0;  // It stays the same when the row is rewritten into another file.
  std::string file;
  std::uint64_t manifest = 0;  // The files that one commit added share a manifest.
  std::string partition;       // Its label, or for a timestamp the start of its partition.
  Unit width = Unit::day;
  bool is_null = false;
  Instant timestamp;                   // What a timestamp column holds.
  std::optional<Instant> happened_at;  // Nobody knows for NULL or a malformed label.
};

// A file of one version of a table, as an index into TableMetadata::pool.
using FileId = std::uint32_t;

// Each list is sorted by path.
struct FileChanges {
  std::vector<FileId> removed;
  std::vector<FileId> added;
};

// How a snapshot was made, which a cherry-pick needs once the parent has expired.
struct Summary {
  bool is_append = false;
  std::vector<FileId> added;  // Data files.
  std::string source;         // The snapshot that it was cherry-picked from, or "".
  std::uint64_t hash = 0;     // Of all this, of the snapshot, and of its files and their rows.
};

struct AddSnapshot {
  Snapshot snapshot;      // With the paths of the files that it does not inherit.
  std::vector<Row> rows;  // Those of its new files. Files that the table knows keep their rows.
  std::string source;     // The snapshot that it cherry-picks, or "".
  // If this is present, it inherits all of its parent's files but these.
  std::optional<std::vector<std::string>> removed;
};

// One version of a table, as the catalog holds it. sim/commit.hpp changes its history.
class TableState {
 public:
  // Each path is spelt out once, in the pool. A snapshot lists its files in a manifest of its own.
  TableMetadata metadata;
  std::vector<const Row*> rows;  // What a scan of the main branch returns.
  std::optional<RetentionPolicy> policy;
  RetentionColumn column;    // As the policy describes it.
  std::optional<Zone> zone;  // The policy's, in which producers read their clocks too.
  std::uint64_t version = 0;

  // Null if there is none.
  [[nodiscard]] const Snapshot* snapshot(std::string_view id) const;
  // The snapshot that a ref or an id names, or null. "" is the main branch.
  [[nodiscard]] const Snapshot* resolve(const std::string& ref_or_id) const;
  // The snapshot, its parent, and so on until one is missing. Empty for null.
  [[nodiscard]] std::vector<const Snapshot*> ancestors(const Snapshot* head) const;
  [[nodiscard]] const Summary& summary(const Snapshot& snapshot) const {
    return summaries_[snapshot.manifests.at(0)];
  }

  // Null stands for an empty table.
  [[nodiscard]] std::span<const FileId> files(const Snapshot* snapshot) const {
    if (snapshot == nullptr) return {};
    return metadata.manifests[snapshot->manifests.at(0)].pooled;
  }
  [[nodiscard]] FileChanges changes_between(const Snapshot* from, const Snapshot* to) const;
  [[nodiscard]] const std::string& path(FileId file) const { return metadata.pool[file]; }
  [[nodiscard]] std::optional<FileId> file_at(std::string_view path) const;
  [[nodiscard]] bool lists(const Snapshot& snapshot, std::string_view path) const;
  // Any file but the delete files and those of the metadata folder.
  [[nodiscard]] bool is_data_file(std::string_view path) const;
  // Those of the main branch.
  [[nodiscard]] std::vector<std::string> data_files() const;
  // What a scan of these files returns: the rows of a file that is listed twice come twice.
  [[nodiscard]] std::vector<const Row*> rows_in(std::span<const FileId> files) const;
  // Of the timestamp partitions that are written now.
  [[nodiscard]] Unit width() const;

  // Everything but the quota, which is the storage's.
  void apply(const Settings& settings);
  // The first snapshots, in which a parent may follow its child.
  void state_history(std::vector<Snapshot> snapshots);
  void add(AddSnapshot added);
  // Gives a snapshot other files, such as a real engine's manifests for the one that stood for
  // them.
  void relist(const Snapshot& snapshot, const std::vector<std::string>& paths);
  // Until this is called, snapshots that were removed can still be asked for their files. It
  // renumbers the files that stay.
  void forget_unlisted_files();

 private:
  FileId intern(std::string path);
  // Moves the snapshot's paths to a manifest, after the files that it inherits.
  void add_manifest(Snapshot& snapshot, std::vector<FileId> inherited);
  void give_rows(std::vector<Row> new_rows, std::uint64_t manifest);
  [[nodiscard]] Summary summarize(const Snapshot& made, std::string source) const;
  void keep_only(const std::vector<std::uint8_t>& is_listed);

  std::vector<Summary> summaries_;  // For each manifest.
  // For each file, or null. Rows never change, so versions of a table share them.
  std::vector<std::shared_ptr<const std::vector<Row>>> rows_by_file_;
  std::vector<FileId> by_path_;
};
std::uint64_t fingerprint_of(const TableState& table);

// The one file that stands for a snapshot's manifests.
std::string manifest_path(const TableMetadata& table, std::string_view snapshot);

}  // namespace retsim::sim
