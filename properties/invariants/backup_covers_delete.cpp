#include <fmt/core.h>

#include <algorithm>

#include "model/vacuum/path.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"
#include "properties/invariants/judge/world.hpp"

// Retention marks the partitions that it drops, and whoever removes their files later must move
// them to the backup.
namespace retsim {
namespace {

constexpr ViolationKind backup_fails{"the backup fails", Harm::stall};
constexpr ViolationKind backup_too_small{"a partition is deleted without a backup"};
constexpr ViolationKind backup_too_large{"the backup lists a partition that stays", Harm::other};
constexpr ViolationKind marking_fails{"the backup cannot be made", Harm::stall};
constexpr ViolationKind dropped_unmarked{"a partition was dropped without a backup"};
constexpr ViolationKind marked_but_kept{"a partition was marked but stays", Harm::other};
constexpr ViolationKind backup_file_removed{"a file in the backup was removed"};
constexpr ViolationKind marked_file_deleted{"a file marked for backup was deleted"};
constexpr ViolationKind unmarked_file_moved{"an unmarked file was moved to the backup",
                                            Harm::other};

std::string not_covered_text(const std::string& partition) {
  return fmt::format("Partition {} is deleted, but the backup does not cover it.",
                     in_quotes(partition));
}

std::string marked_file_text(const std::string& name) {
  return fmt::format(
      "The file {} was deleted, so the backup that retention recorded for it will never exist.",
      name);
}

void cutoffs_select_the_same_rows(const RetentionRun& run, Judge& judge) {
  if (!run.deleted || !run.reply.has_backup) return;
  judge.tested();
  if (!run.backed_up) {
    if (!run.deleted->youngest_deleted) return;
    return judge.violated(backup_fails, run.deleted->youngest_deleted, [&] {
      return fmt::format("With the backup on, retention fails at every run{}.",
                         failure_suffix(run.reply));
    });
  }
  const Instant first_kept = run.deleted->oldest_kept;
  const Instant first_not_backed_up = run.backed_up->oldest_kept;
  if (first_not_backed_up < first_kept) {
    judge.violated(backup_too_small, first_not_backed_up, [&] {
      return not_covered_text(partition_name(first_not_backed_up, run.request));
    });
  } else if (first_not_backed_up > first_kept) {
    judge.violated(backup_too_large, std::nullopt, [&] {
      return fmt::format("The backup reaches into partition {}, which is not deleted.",
                         in_quotes(partition_name(first_kept, run.request)));
    });
  }
}

// A label that goes early is a violation of never-delete-early, and not of this too.
void dropped_label_is_backed_up(const ListedLabel& label, Judge& judge) {
  const std::optional<CutoffEdge>& backup = label.run.backed_up;
  const std::optional<Instant> row = label.youngest_row;
  if (!label.is_dropped || !row || !backup) return;
  if (backup->youngest_deleted >= row || backup->oldest_kept > *row) return;
  if (!may_go(*row, label.run.request)) return;
  judge.violated(backup_too_small, row, [&] { return not_covered_text(label.text); });
}

void marked_files_are_the_dropped_ones(const RetentionOutcome& run, Judge& judge) {
  const sim::RetentionConcluded& entry = run.entry;
  if (entry.backup_failed) {
    return judge.violated(
        marking_fails, "Nothing is deleted, because the backup fails: " + printable(entry.failure));
  }
  if (entry.marked == nullptr || !run.met_rows()) return;
  judge.tested();
  for (std::size_t index = 0; index < entry.dropped.size(); ++index) {
    // The loss of a NULL row is the concern of never-delete-early.
    if (entry.dropped[index] == (*entry.marked)[index] || entry.table.rows[index]->is_null)
      continue;
    const std::string partition = "Partition " + in_quotes(entry.table.rows[index]->partition);
    return entry.dropped[index]
               ? judge.violated(dropped_unmarked, partition + " was dropped without a backup.")
               : judge.violated(marked_but_kept, partition + " was marked but stays.");
  }
}

void only_marked_files_are_moved(const RemovedFile& removed, Judge& judge) {
  if (removed.known == nullptr) return;
  const KnownFile& file = *removed.known;
  const auto name = [&] { return removed.run.file_name(removed.path); };
  if (file.in_backup && !file.is_referenced()) {
    return judge.violated(backup_file_removed,
                          fmt::format("The file {} was removed from the backup.", name()));
  }
  if (!removed.run.may_remove(file)) return;
  if (file.marked) {
    judge.tested();
    judge.probe(vacuum_probe::marked_file);
    if (!removed.is_moved) judge.violated(marked_file_deleted, marked_file_text(name()));
  } else if (removed.is_moved) {
    judge.violated(
        unmarked_file_moved,
        fmt::format("The file {} was moved, but retention never marked its folder.", name()));
  }
}

// Retention marks LOCATION/data/P with a file BACKUP/data/P/data_manifest*.
bool has_backup_mark(const InWorld<sim::FileRemoved>& removal) {
  const std::string inside = removal.world.short_path(removal.job.table(), removal.entry.file.path);
  if (!inside.starts_with("data/")) return false;
  const TableMetadata& table = removal.table().metadata;
  const std::string prefix =
      removal.info().listed(absolute_path(backup_folder(table), table.location), table.location) +
      '/' + inside.substr(0, inside.rfind('/')) + "/data_manifest";
  const std::vector<ListedFile>& listing = removal.storage().listing();
  const auto mark = std::ranges::lower_bound(listing, prefix, {}, &ListedFile::path);
  return mark != listing.end() && mark->path.starts_with(prefix);
}

void cleanup_moves_marked_files(const InWorld<sim::FileRemoved>& removal, Judge& judge) {
  if (removal.entry.plan == nullptr || !has_backup_mark(removal)) return;
  judge.tested();
  if (removal.entry.moved) return;
  judge.violated(marked_file_deleted, marked_file_text(removal.file_name(removal.entry.file.path)));
}

}  // namespace

Definition define::backup_covers_delete() {
  return {
      .name = "backup-covers-delete",
      .harm = Harm::history_lost,
      .statement =
          "The backup selects the partitions that the delete does, and their files reach it.",
      .kinds = {backup_fails, backup_too_small, backup_too_large, marking_fails, dropped_unmarked,
                marked_but_kept, backup_file_removed, marked_file_deleted, unmarked_file_moved},
      .checks = {cutoffs_select_the_same_rows, dropped_label_is_backed_up,
                 marked_files_are_the_dropped_ones, only_marked_files_are_moved,
                 cleanup_moves_marked_files}};
}

}  // namespace retsim
