#include "audit/vacuum.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "audit/files.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim::audit {
namespace {

VacuumOutcome run_one(const VacuumRules& rules, const VacuumRequest& state, Runner runner,
                      Derivation* steps) {
  // Planning reads neither the snapshots nor the listing, which are too large to copy.
  const VacuumRequest request{
      .now = state.now,
      .statement = state.statement,
      .session_zone = state.session_zone,
      .table = {.location = state.table.location, .properties = state.table.properties},
      .runner = runner,
      .older_than = state.older_than,
      .retain_last = state.retain_last,
      .job_ttl = state.job_ttl};
  try {
    return run_phases(rules, state, plan(rules, request, steps));
  } catch (const Error& error) {
    return {.error = error.what(), .refused = true};
  }
}

void merge_orphan_removal(VacuumOutcome& expiry, VacuumOutcome orphan_removal) {
  std::ranges::move(orphan_removal.phases, std::back_inserter(expiry.phases));
  expiry.scan = std::move(orphan_removal.scan);
  expiry.orphans = std::move(orphan_removal.orphans);
  expiry.refused = expiry.refused && orphan_removal.refused;
  if (orphan_removal.error.empty() || orphan_removal.error == expiry.error) return;
  expiry.error += (expiry.error.empty() ? "" : " ") + orphan_removal.error;
}

SnapshotFate fate_of(const VacuumOutcome& outcome, std::size_t snapshot) {
  const auto& fates = outcome.expiry.snapshots;
  return snapshot < fates.size() ? fates[snapshot] : SnapshotFate{};
}

// How much longer its age alone keeps the snapshot; negative if it is past its cutoff.
std::optional<Duration> time_left(const VacuumOutcome& outcome, const Snapshot& snapshot,
                                  const SnapshotFate& fate) {
  const Phase* phase = find_phase(outcome, Phase::Kind::expire);
  if (phase == nullptr || fate.verdict == SnapshotVerdict::keep_untouched) return {};
  const bool loose = fate.verdict == SnapshotVerdict::keep_loose_recent;
  return snapshot.at - (loose ? phase->loose_cutoff : phase->cutoff);
}

void add_snapshots(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found) {
  const TableMetadata& metadata = table.state.table;
  auto refs = refs_by_snapshot(metadata, {found.removed_refs.begin(), found.removed_refs.end()});
  for (std::size_t at = 0; at < metadata.snapshots.size(); ++at) {
    const Snapshot& snapshot = metadata.snapshots[at];
    const SnapshotFate fate = fate_of(outcome, at);
    const auto left = time_left(outcome, snapshot, fate);
    found.snapshots.push_back({snapshot.id, snapshot.at, fate.expires(),
                               !fate.expires() && left && *left < Duration{}, reason_of(fate),
                               refs[snapshot.id]});
  }
}

// What expiry would free if nothing but age counted, less what it does free.
Totals pinned_totals(const Table& table, const VacuumOutcome& outcome,
                     const VacuumFindings& found) {
  const TableMetadata& metadata = table.state.table;
  Expiry unpinned = outcome.expiry;
  for (std::size_t at = 0; at < unpinned.snapshots.size(); ++at) {
    SnapshotFate& fate = unpinned.snapshots[at];
    const bool current = fate.verdict == SnapshotVerdict::keep_head && fate.ref == main_branch;
    if (found.snapshots[at].pinned && !current) fate.verdict = SnapshotVerdict::expire_loose;
  }
  if (unpinned.removals() == outcome.expiry.removals() ||
      std::ranges::any_of(metadata.snapshots, &Snapshot::unreadable)) {
    return {};
  }
  static const VacuumRules reference;
  std::vector<std::string_view> pinned;
  std::ranges::set_difference(files_freed(reference, metadata, unpinned),
                              files_freed(reference, metadata, outcome.expiry),
                              std::back_inserter(pinned));
  return totals_of(measure(table, pinned));
}

void add_scanned(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found) {
  auto orphan = outcome.orphans.begin();
  for (std::size_t at = 0; at < outcome.scan.verdicts.size(); ++at) {
    const OrphanVerdict verdict = outcome.scan.verdicts[at];
    if (verdict == OrphanVerdict::keep_referenced) continue;
    auto* list = &found.spared;
    if (verdict == OrphanVerdict::remove) list = (orphan++)->backup ? &found.moved : &found.orphans;
    list->push_back({path_within(table.state.table.location, table.state.listing[at].path),
                     std::string{reason_of(verdict)}, 0, table.sizes[at],
                     table.state.listing[at].modified_at});
  }
}

void add_freed(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found) {
  std::vector<std::string_view> paths;
  paths.reserve(outcome.freed.size());
  for (const Removal& removal : outcome.freed) paths.emplace_back(removal.path);
  std::vector<FileFate> fates = measure(table, paths);
  for (std::size_t at = 0; at < fates.size(); ++at) {
    fates[at].reason = "only expired snapshots need it";
    (outcome.freed[at].backup ? found.moved : found.expired_files).push_back(std::move(fates[at]));
  }
}

void add_future_orphans(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found) {
  const TableMetadata& metadata = table.state.table;
  const Phase* phase = find_phase(outcome, Phase::Kind::expire);
  if (phase == nullptr || phase->deletes_files ||
      std::ranges::any_of(metadata.snapshots, &Snapshot::unreadable)) {
    return;
  }
  static const VacuumRules reference;
  found.future_orphans = measure(table, files_freed(reference, metadata, outcome.expiry));
  for (FileFate& file : found.future_orphans) file.reason = "only expired snapshots need it";
}

class Comparison {
 public:
  Comparison(const Table& table, const VacuumOutcome& variant, const VacuumOutcome& reference)
      : table_(table), metadata_(table.state.table), variant_(variant), reference_(reference) {
    for (const auto* removals : {&reference.orphans, &reference.freed}) {
      for (const Removal& removal : *removals) moved_[removal.path] = removal.backup.has_value();
    }
  }

  std::vector<Loss> losses() && {
    compare_snapshots();
    compare_orphans();
    for (const Removal& removal : variant_.freed) {
      if (is_excused(removal)) continue;
      const auto holder = holders_.find(std::string_view{removal.path});
      if (holder == holders_.end()) {
        add_file(removal, {}, or_refusal("a remaining snapshot may need it"));
      } else {
        const Loss snapshot = losses_[holder->second];
        add_file(removal, snapshot.early, "snapshot " + snapshot.name + " needs it");
      }
    }
    return std::move(losses_);
  }

 private:
  [[nodiscard]] std::string or_refusal(std::string_view reason) const {
    return reference_.refused ? "the run is refused: " + reference_.error : std::string{reason};
  }

  void add_file(const Removal& removal, std::optional<Duration> early, std::string why) {
    losses_.push_back(
        {"file", path_within(metadata_.location, removal.path), early, std::move(why)});
  }

  // Whether the reference removes it too. Deleting what the reference moves is a loss of its own.
  bool is_excused(const Removal& removal) {
    const auto found = moved_.find(std::string_view{removal.path});
    if (found == moved_.end()) return false;
    if (found->second && !removal.backup) add_file(removal, {}, "it is moved to the backup");
    return true;
  }

  // Newest first, so that a file is credited to the snapshot that keeps it longest.
  void compare_snapshots() {
    std::vector<bool> manifest_seen(metadata_.manifests.size());
    for (std::size_t at = metadata_.snapshots.size(); at-- > 0;) {
      const SnapshotFate kept = fate_of(reference_, at);
      if (!fate_of(variant_, at).expires() || kept.expires()) continue;
      Snapshot snapshot = metadata_.snapshots[at];
      auto left = time_left(reference_, snapshot, kept);
      const bool by_age = kept.verdict == SnapshotVerdict::keep_recent ||
                          kept.verdict == SnapshotVerdict::keep_loose_recent;
      if (!by_age || left < Duration{} || left > end_of_year_9999 - snapshot.at) left.reset();
      for (const std::string& path : metadata_.snapshots[at].files)
        holders_.emplace(path, losses_.size());
      snapshot.files.clear();
      std::erase_if(snapshot.manifests, [&](std::uint32_t index) { return manifest_seen[index]; });
      for (const std::uint32_t index : snapshot.manifests) manifest_seen[index] = true;
      for (const auto path : files_needed(metadata_, snapshot))
        holders_.emplace(path, losses_.size());
      losses_.push_back({"snapshot", snapshot.id, left, or_refusal(reason_of(kept))});
    }
  }

  void compare_orphans() {
    auto orphan = variant_.orphans.begin();
    for (std::size_t at = 0; at < variant_.scan.verdicts.size(); ++at) {
      if (variant_.scan.verdicts[at] != OrphanVerdict::remove) continue;
      const Removal& removal = *orphan++;
      if (is_excused(removal)) continue;
      const auto& verdicts = reference_.scan.verdicts;
      const OrphanVerdict kept = at < verdicts.size() ? verdicts[at] : OrphanVerdict::keep_in_doubt;
      const auto written = table_.state.listing[at].modified_at;
      std::optional<Duration> left;
      if (kept == OrphanVerdict::keep_too_young && written) {
        left = *written - find_phase(reference_, Phase::Kind::remove_orphans)->cutoff;
      }
      add_file(removal, left, or_refusal(reason_of(kept)));
    }
  }

  const Table& table_;
  const TableMetadata& metadata_;
  const VacuumOutcome& variant_;
  const VacuumOutcome& reference_;
  absl::flat_hash_map<std::string_view, bool> moved_;  // For all that the reference removes.
  absl::flat_hash_map<std::string_view, std::size_t> holders_;  // A file's lost snapshot.
  std::vector<Loss> losses_;
};

}  // namespace

const Phase* find_phase(const VacuumOutcome& outcome, Phase::Kind kind) {
  const auto found = std::ranges::find(outcome.phases, kind, &Phase::kind);
  return found == outcome.phases.end() ? nullptr : &*found;
}

VacuumOutcome run_vacuum(const VacuumRules& rules, const Table& table, VacuumFindings* findings) {
  const auto run = [&](Runner runner) {
    VacuumOutcome outcome =
        run_one(rules, table.state, runner, findings != nullptr ? &findings->steps : nullptr);
    if (findings != nullptr && !outcome.error.empty()) findings->stopped_runners.push_back(runner);
    return outcome;
  };
  VacuumOutcome outcome = run(table.runners.front());
  if (table.runners.size() > 1) merge_orphan_removal(outcome, run(table.runners.back()));
  return outcome;
}

void stop(VacuumOutcome& outcome, const std::string& why) {
  if (outcome.refused) return;
  std::ranges::replace(outcome.scan.verdicts, OrphanVerdict::remove, OrphanVerdict::keep_in_doubt);
  outcome = {.phases = outcome.phases, .scan = outcome.scan, .error = why, .refused = true};
}

void describe(const Table& table, const VacuumOutcome& outcome, VacuumFindings& found) {
  found.refusal = outcome.error;
  found.removed_refs = outcome.expiry.removed_refs;
  if (const Phase* phase = find_phase(outcome, Phase::Kind::expire))
    found.expiry_cutoff = phase->cutoff;
  if (const Phase* phase = find_phase(outcome, Phase::Kind::remove_orphans)) {
    found.orphan_cutoff = phase->cutoff;
  }
  add_snapshots(table, outcome, found);
  found.pinned = pinned_totals(table, outcome, found);
  std::ranges::stable_sort(found.snapshots, {}, &SnapshotFinding::at);
  add_scanned(table, outcome, found);
  add_freed(table, outcome, found);
  add_future_orphans(table, outcome, found);
  for (auto* list :
       {&found.orphans, &found.expired_files, &found.moved, &found.future_orphans, &found.spared}) {
    sort_by_path(*list);
  }
}

std::vector<Loss> losses_of(const Table& table, const VacuumOutcome& variant,
                            const VacuumOutcome& reference) {
  return Comparison{table, variant, reference}.losses();
}

}  // namespace retsim::audit
