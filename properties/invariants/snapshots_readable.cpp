#include <fmt/core.h>

#include <algorithm>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind needed_file_removed{"a file that a snapshot needs was removed"};
constexpr ViolationKind neighbours_file_removed{"another table's file was removed"};
constexpr ViolationKind own_metadata_removed{"the table's own metadata was removed"};
constexpr ViolationKind ref_target_expired{"a snapshot that a ref points at was expired"};
constexpr ViolationKind committed_file_gone{"a commit refers to a file that is gone"};
constexpr ViolationKind reader_outlived{"a reader outlived its snapshot"};

void run_removes_no_needed_file(const VacuumRun& run, Judge& judge) {
  if (run.is_forbidden()) return;
  judge.tested();
  for (const auto& [key, path] : run.effect.gone) {
    const auto known = run.files.find(key);
    if (known == run.files.end()) continue;
    const KnownFile& file = known->second;
    if (const Snapshot* user = run.remaining_user(file)) {
      judge.violated(needed_file_removed,
                     fmt::format("The file {} is gone, so snapshot {} cannot be read.",
                                 run.file_name(path), in_quotes(user->id)));
      const bool is_of_a_ref = std::ranges::any_of(
          file.needed_by, [&](const Snapshot* one) { return run.ref_at(*one) != nullptr; });
      judge.lost(needed_file_removed, is_of_a_ref ? lost::ref_file : lost::history_file);
    } else if (file.neighbour != nullptr) {
      judge.violated(neighbours_file_removed,
                     fmt::format("The file {} is gone, so the table {} cannot be read.",
                                 run.file_name(path), in_quotes(file.neighbour->name)));
    } else if (file.tables_own) {
      judge.violated(
          own_metadata_removed,
          fmt::format("The file {} is gone, though the table refers to it.", run.file_name(path)));
    }
  }
}

// The first snapshot that lists the file under any of its spellings, or null.
const Snapshot* first_to_need(const std::string& path, const sim::TableState& table,
                              const sim::Storage& storage) {
  std::vector<sim::FileId> spellings;
  if (storage.has_spellings()) {
    for (sim::FileId file = 0; file < table.metadata.pool.size(); ++file) {
      if (storage.is_same_file(path, table.path(file))) spellings.push_back(file);
    }
  } else if (const std::optional<sim::FileId> file = table.file_at(path)) {
    spellings = {*file};
  }
  if (spellings.empty()) return nullptr;
  for (const Snapshot& snapshot : table.metadata.snapshots) {
    const std::span<const sim::FileId> files = table.files(&snapshot);
    if (std::ranges::find_first_of(files, spellings) != files.end()) return &snapshot;
  }
  return nullptr;
}

void no_snapshot_needs_removed_file(const InWorld<sim::FileRemoved>& removal, Judge& judge) {
  judge.tested();
  const sim::World& world = removal.world;
  const std::string& path = removal.entry.file.path;
  const std::size_t holder = world.storage_index(removal.job.table(), path);
  const sim::Storage& storage = *world.storages[holder];
  const std::vector<std::size_t>& users = world.layout->storages[holder].users;
  const auto borrows = [&](std::size_t table) {
    return world.info(table).storage != holder && std::ranges::count(users, table) > 0;
  };
  for (const std::size_t table : users) {
    const Snapshot* snapshot = first_to_need(path, *world.tables[table].state, storage);
    if (snapshot == nullptr || storage.find(path) != nullptr) continue;
    const bool is_own = table == removal.job.table();
    const bool is_shared = !is_own && (borrows(table) || borrows(removal.job.table()));
    return judge.violated(is_own ? needed_file_removed : neighbours_file_removed,
                          fmt::format("The file {} is gone, so snapshot {}{} cannot be read.",
                                      removal.file_name(path), in_quotes(snapshot->id),
                                      is_own ? "" : " of table " + world.info(table).spec->name),
                          is_shared ? assumption::own_files : "");
  }
}

// Each of its removals has been checked. That it chose to make none is an answer too, but a refusal
// or a crash is not.
void cleanup_ran_to_its_end(const InWorld<sim::JobEnded>& end, Judge& judge) {
  const bool is_cleanup = end.job.event().verb == sim::Verb::vacuum;
  const bool has_chosen =
      end.entry.outcome == sim::Outcome::done || end.entry.outcome == sim::Outcome::failed;
  if (is_cleanup && has_chosen && !end.table().metadata.snapshots.empty()) judge.tested();
}

void no_ref_loses_its_snapshot(const ExpiryCommit& commit, Judge& judge) {
  judge.tested();
  for (const std::string& snapshot : commit.entry.snapshots) {
    const std::string* ref = commit.ref_at(snapshot);
    if (ref == nullptr) continue;
    judge.violated(ref_target_expired,
                   fmt::format("Snapshot {} was expired, so the ref {} cannot be read.",
                               in_quotes(snapshot), in_quotes(*ref)));
  }
}

void committed_files_exist(const InWorld<sim::FilesCommitted>& commit, Judge& judge) {
  judge.tested();
  for (const std::string& path : commit.entry.paths) {
    if (commit.world.find_file(commit.job.table(), path) != nullptr) continue;
    const std::optional<Duration> took = commit.entry.write_took;
    return judge.violated(
        committed_file_gone,
        fmt::format("Snapshot {} was committed{}, and cannot be read: the file "
                    "{} is gone.",
                    in_quotes(commit.job.name()),
                    took ? ' ' + to_text(*took) + " after its upload" : "", commit.file_name(path)),
        took > least_grace ? assumption::short_writes : "");
  }
}

// If the table still has the snapshot, the loss of its file was reported when it happened.
void reader_finds_its_files(const InWorld<sim::SnapshotRead>& read, Judge& judge) {
  judge.tested();
  if (read.entry.missing.empty() || read.table().snapshot(read.entry.snapshot) != nullptr) return;
  judge.violated(reader_outlived,
                 fmt::format("Snapshot {} has expired, and its reader cannot go on without {}.",
                             in_quotes(read.entry.snapshot), printable(read.entry.missing)),
                 assumption::short_reads);
}

}  // namespace

Definition define::snapshots_readable() {
  return {
      .name = "snapshots-readable",
      .harm = Harm::rows_lost,
      .statement = "Every file of every retained snapshot, branch and tag exists.",
      .kinds = {needed_file_removed, neighbours_file_removed, own_metadata_removed,
                ref_target_expired, committed_file_gone, reader_outlived},
      .checks = {run_removes_no_needed_file, no_snapshot_needs_removed_file, cleanup_ran_to_its_end,
                 no_ref_loses_its_snapshot, committed_files_exist, reader_finds_its_files}};
}

}  // namespace retsim
