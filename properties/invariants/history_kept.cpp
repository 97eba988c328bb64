#include <fmt/core.h>

#include <algorithm>

#include "model/time/time_text.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

constexpr ViolationKind ref_removed_early{"a ref was removed early"};
constexpr ViolationKind kept_snapshot_expired{"a snapshot that the policy keeps was expired"};
constexpr ViolationKind unknown_name{"the reply names something that the table does not have",
                                     Harm::other};
constexpr ViolationKind orphans_unasked{"orphans were removed unasked"};
constexpr ViolationKind outside_location{"a file outside the location was removed"};
constexpr ViolationKind hidden_file{"a hidden file was removed"};
constexpr ViolationKind unknown_age{"a file of unknown age was removed"};
constexpr ViolationKind old_metadata{"an old metadata file was removed"};
constexpr ViolationKind within_grace{"a file was removed within its grace"};

std::string how_early(Instant at, Instant cutoff) {
  if (cutoff < start_of_year_1) return ", though all history was to be kept";
  if (at == cutoff) return ", exactly at the cutoff, though only what is older may go";
  return at < cutoff ? "" : fmt::format(", which is {} too early", to_text(at - cutoff));
}

std::string why_kept(const Snapshot& snapshot, const VacuumRun& run) {
  if (const std::string* ref = run.ref_at(snapshot)) {
    return fmt::format(", though {} points at it", in_quotes(*ref));
  }
  if (!run.terms.history) return ", by a run that must leave snapshots alone";
  const std::string early = how_early(snapshot.at, run.terms.history->loose_cutoff);
  return early.empty() ? ", though its branch must keep it" : early;
}

void note_lost_snapshot(const Snapshot& snapshot, const VacuumRun& run, Judge& judge) {
  const Duration early =
      run.terms.history ? snapshot.at - run.terms.history->loose_cutoff : Duration{};
  const std::string_view thing = run.ref_at(snapshot) != nullptr ? lost::ref
                                 : early < Duration{}            ? lost::old_snapshot
                                                                 : lost::recent_snapshot;
  judge.lost(kept_snapshot_expired, thing, early);
}

void run_spares_kept_history(const VacuumRun& run, Judge& judge) {
  if (run.is_forbidden()) return;
  judge.tested();
  for (const std::string& name : run.effect.removed_refs) {
    if (!run.kept.refs.contains(name)) continue;
    judge.violated(
        ref_removed_early,
        fmt::format("The ref {} was removed before it reached its maximum age.", in_quotes(name)));
    judge.lost(ref_removed_early, lost::ref);
  }
  const std::vector<Snapshot>& snapshots = run.request.table.snapshots;
  for (const std::string& id : run.effect.expired) {
    const auto snapshot = std::ranges::find(snapshots, id, &Snapshot::id);
    if (snapshot == snapshots.end()) {
      judge.violated(unknown_name,
                     fmt::format("The table has no snapshot {} to expire.", in_quotes(id)));
    } else if (run.kept.snapshots.contains(id)) {
      judge.violated(kept_snapshot_expired,
                     fmt::format("Snapshot {} was expired at the age of {}{}.", in_quotes(id),
                                 run.age_text(snapshot->at), why_kept(*snapshot, run)));
      note_lost_snapshot(*snapshot, run, judge);
    }
  }
}

// Referenced files are the concern of snapshots-readable, and the backup of backup-covers-delete.
void removed_file_was_an_old_orphan(const RemovedFile& removed, Judge& judge) {
  const VacuumRun& run = removed.run;
  if (removed.known == nullptr) {
    return judge.violated(unknown_name, fmt::format("The file {} is in no snapshot and no listing.",
                                                    run.file_name(removed.path)));
  }
  const KnownFile& file = *removed.known;
  if (file.is_referenced() || file.in_backup || run.may_remove(file)) return;

  const std::optional<Instant> cutoff = run.terms.orphan_cutoff;
  const auto violated = [&](ViolationKind kind, std::string_view detail) {
    judge.violated(kind,
                   fmt::format("The file {} was removed{}.", run.file_name(removed.path), detail));
    const bool is_timed = cutoff && file.has_known_age();
    judge.lost(kind, lost::stray_file,
               is_timed ? file.listed->modified_at.value_or(*cutoff) - *cutoff : Duration{});
  };
  if (!cutoff) return violated(orphans_unasked, " by a run that must leave orphans alone");
  if (!file.inside) return violated(outside_location, ", though it is not in the table");
  if (file.hidden && !run.terms.may_remove_hidden) {
    return violated(hidden_file, ", though its name is hidden");
  }
  if (!file.has_known_age()) return violated(unknown_age, ", though it may be seconds old");
  const Instant written = file.listed->modified_at.value_or(Instant{});
  if (written >= *cutoff) {
    return violated(within_grace,
                    " at the age of " + run.age_text(written) + how_early(written, *cutoff));
  }
  if (file.may_be_orphan(run.terms)) {
    return violated(outside_location, ", though it is in another store");
  }
  violated(old_metadata, ", though this run must spare old metadata files");
}

// A REST catalog lets a job assert where the refs that it saw are, but not that no ref has been
// added or snapshot removed since. The job is therefore judged as if it had come before those.
TableMetadata without_unassertable_changes(const sim::TableState& table,
                                           const sim::TableState& seen) {
  TableMetadata history{.snapshots = table.metadata.snapshots, .refs = table.metadata.refs};
  std::erase_if(history.refs, [&](const auto& named) {
    const auto old = seen.metadata.refs.find(named.first);
    return old == seen.metadata.refs.end() || old->second.type != named.second.type;
  });
  for (const Snapshot& snapshot : seen.metadata.snapshots) {
    if (table.snapshot(snapshot.id) == nullptr) history.snapshots.push_back(snapshot);
  }
  return history;
}

// The job's cap is a commit of its own, so it applies to whatever the table holds by then.
std::set<std::string> snapshots_kept_in(const TableMetadata& table, const ExpiryCommit& commit) {
  std::set<std::string> kept = kept_history(table, commit.began, commit.terms).snapshots;
  const std::optional<HistoryTerms>& history = commit.terms.history;
  if (!history || history->cap == 0 || std::ssize(table.snapshots) <= history->cap) return kept;
  const KeptHistory capped =
      kept_history(table, commit.began, {.history = history->cap_pass(commit.began)});
  std::erase_if(kept, [&](const std::string& id) { return !capped.snapshots.contains(id); });
  return kept;
}

void commit_spares_kept_snapshots(const ExpiryCommit& commit, Judge& judge) {
  if (!commit.terms.forbidden.empty()) return;
  judge.tested();
  const sim::SnapshotsExpiring& entry = commit.entry;
  const std::set<std::string> kept =
      entry.seen == nullptr
          ? snapshots_kept_in(entry.table.metadata, commit)
          : snapshots_kept_in(without_unassertable_changes(entry.table, *entry.seen), commit);
  for (const std::string& id : commit.entry.snapshots) {
    const Snapshot* snapshot = entry.table.snapshot(id);
    if (snapshot == nullptr || !kept.contains(id) || commit.ref_at(id) != nullptr) continue;
    const Duration age = commit.world.now - snapshot->at;
    return judge.violated(
        kept_snapshot_expired,
        fmt::format("Snapshot {} was expired at the age of {}, though the policy keeps it.",
                    in_quotes(id), to_text(age)));
  }
}

void orphan_is_past_its_grace(const OrphanRemoval& removal, Judge& judge) {
  if (!removal.terms.forbidden.empty()) return;
  judge.tested();
  const ListedFile& file = removal.entry.file;
  const Instant written = file.modified_at.value_or(Instant{});
  if (written <= Instant{}) {
    judge.violated(unknown_age,
                   fmt::format("The file {} was removed, though it may be seconds old.",
                               removal.file_name(file.path)));
  } else if (written >= removal.terms.orphan_cutoff) {
    judge.violated(within_grace,
                   fmt::format("The file {} was removed at the age of {}, within its grace.",
                               removal.file_name(file.path), to_text(removal.world.now - written)));
  }
}

}  // namespace

Definition define::history_kept() {
  return {.name = "history-kept",
          .harm = Harm::history_lost,
          .statement =
              "No snapshot that the policy keeps expires, and no unreferenced file goes within its "
              "grace.",
          .kinds = {ref_removed_early, kept_snapshot_expired, unknown_name, orphans_unasked,
                    outside_location, hidden_file, unknown_age, old_metadata, within_grace},
          .checks = {run_spares_kept_history, removed_file_was_an_old_orphan,
                     commit_spares_kept_snapshots, orphan_is_past_its_grace}};
}

}  // namespace retsim
