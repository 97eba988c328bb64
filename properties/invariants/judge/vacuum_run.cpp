#include "properties/invariants/judge/vacuum_run.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"

namespace retsim {
namespace {

// Whether the rules leave the run free to stop.
bool may_refuse(const VacuumRun& run) {
  const TableMetadata& table = run.request.table;
  if (run.terms.may_refuse || std::ranges::any_of(table.snapshots, &Snapshot::unreadable)) {
    return true;
  }
  return run.terms.orphan_cutoff &&
         (table.location.empty() || !table.neighbours.empty() ||
          std::ranges::any_of(run.files, [](const auto& entry) { return entry.second.doubtful; }));
}

// Whether readable snapshots that are due need the file, and besides them only unreadable ones that
// stay. A run that removes orphans never gets that far: it stops at the unreadable snapshot.
bool is_kept_only_by_unreadable(const KnownFile& file, const VacuumRun& run) {
  const VacuumTerms& terms = run.terms;
  if (!terms.history || !terms.history->frees_files || terms.orphan_cutoff) return false;
  const auto unreadable = std::ranges::count_if(file.needed_by, &Snapshot::unreadable);
  return unreadable > 0 && unreadable < std::ssize(file.needed_by) &&
         std::ranges::all_of(
             file.needed_by,
             [&](const Snapshot* user) { return run.is_due(*user) != user->unreadable; });
}

void note_probes(const VacuumRun& run, Judge& judge) {
  const auto note = [&](bool reached, std::string_view probe) {
    if (reached) judge.probe(probe);
  };
  const VacuumTerms& terms = run.terms;
  const auto& snapshots = run.request.table.snapshots;
  const bool any_unreadable = std::ranges::any_of(snapshots, &Snapshot::unreadable);
  const bool any_due = run.kept.snapshots.size() < snapshots.size();
  note(run.kept.refs.size() < run.request.table.refs.size(), vacuum_probe::lapsed_ref);
  note(terms.history && std::ranges::count(snapshots, terms.history->cutoff, &Snapshot::at) > 0,
       vacuum_probe::snapshot_at_cutoff);
  for (const auto& [key, file] : run.files) {
    note(!file.is_referenced() && file.has_known_age() &&
             file.listed->modified_at == terms.orphan_cutoff,
         vacuum_probe::file_at_cutoff);
    note(run.request.out_of_quota && any_due && file.is_due_orphan(terms),
         vacuum_probe::blocked_commit);
    if (file.needed_by.empty()) continue;
    note(file.doubtful && terms.orphan_cutoff, vacuum_probe::doubtful_spelling);
    note(run.is_due(*file.needed_by.front()) != run.is_due(*file.needed_by.back()),
         vacuum_probe::shared_file);
    note(any_unreadable && is_kept_only_by_unreadable(file, run), vacuum_probe::kept_by_unreadable);
  }
}

}  // namespace

VacuumEffect::VacuumEffect(const Reply& reply) {
  if (const auto* refused = std::get_if<Refused>(&reply)) error = refused->why;
  const auto* done = std::get_if<VacuumReply>(&reply);
  if (done == nullptr) return;
  error = done->error;
  expired.insert(done->expired_snapshots.begin(), done->expired_snapshots.end());
  removed_refs.insert(done->removed_refs.begin(), done->removed_refs.end());
  for (const auto* list : {&done->orphans, &done->expired_files, &done->moved}) {
    for (const std::string& path : *list) gone.emplace(file_key(path), path);
  }
  for (const std::string& path : done->moved) moved.insert(file_key(path));
}

std::string VacuumEffect::beyond(const VacuumEffect& other) const {
  for (const std::string& id : expired) {
    if (!other.expired.contains(id)) return "snapshot " + in_quotes(id);
  }
  for (const auto& [key, path] : gone) {
    if (!other.gone.contains(key)) return "the file " + in_quotes(path);
  }
  for (const std::string& name : removed_refs) {
    if (!other.removed_refs.contains(name)) return "the ref " + in_quotes(name);
  }
  return "";
}

VacuumRun::VacuumRun(const VacuumInput& asked, const Reply& reply, const VacuumSettings& settings)
    : input(asked),
      request(asked.request),
      effect(reply),
      files(known_files(request)),
      terms(terms_of(request, asked.intent, settings)),
      kept(kept_history(request.table, request.now, terms)),
      lenient_terms(asked.allows_caution ? with_slack(terms) : terms),
      lenient_kept(asked.allows_caution
                       ? kept_history(request.table, request.now - caution_slack, lenient_terms)
                       : kept) {
  std::set<std::string_view> ref_targets;
  for (const std::string& name : kept.refs)
    ref_targets.insert(request.table.refs.at(name).snapshot);
  for (const Snapshot& snapshot : request.table.snapshots) {
    const auto may_stay = [&](const KeptHistory& history) {
      return history.snapshots.contains(snapshot.id) || history.optional.contains(snapshot.id);
    };
    standings_.push_back(
        {.is_due = !may_stay(kept) && !may_stay(lenient_kept),
         .remains = !effect.expired.contains(snapshot.id) || ref_targets.contains(snapshot.id)});
  }
}

bool VacuumRun::must_finish() const {
  return !is_forbidden() && !(effect.error && may_refuse(*this));
}

bool VacuumRun::commit_may_fail() const {
  return request.out_of_quota || (effect.error && is_replica_table(request.table));
}

const std::string* VacuumRun::ref_at(const Snapshot& snapshot) const {
  const auto found = std::ranges::find_if(kept.refs, [&](const std::string& name) {
    return request.table.refs.at(name).snapshot == snapshot.id;
  });
  return found == kept.refs.end() ? nullptr : &*found;
}

const Snapshot* VacuumRun::remaining_user(const KnownFile& file) const {
  const auto user = std::ranges::find_if(
      file.needed_by, [&](const Snapshot* snapshot) { return standing_of(*snapshot).remains; });
  return user == file.needed_by.end() ? nullptr : *user;
}

bool VacuumRun::may_remove(const KnownFile& file) const {
  if (file.tables_own || file.neighbour != nullptr) return false;
  if (!file.needed_by.empty()) return remaining_user(file) == nullptr;
  // An outside implementation may know of aliases for the store that the request does not.
  return file.may_be_orphan(terms) && (file.in_store || input.allows_caution);
}

std::string VacuumRun::file_name(std::string_view path) const {
  return in_quotes(relative_path(path, request.table.location));
}

std::string VacuumRun::age_text(Instant at) const { return to_text(request.now - at); }

std::string VacuumRun::orphan_text(const KnownFile& file) const {
  return "The orphan " + file_name(file.listed->path) + " is still there at the age of " +
         age_text(file.listed->modified_at.value_or(Instant{}));
}

std::string VacuumRun::left_behind_text(const std::string& what) const {
  return what + (effect.error ? ", because the run failed: " + printable(*effect.error) : ".");
}

void judge_vacuum(const VacuumRun& run, Judge& judge) {
  judge.observe(run);
  if (run.is_forbidden()) return;
  for (const auto& [key, path] : run.effect.gone) {
    const auto known = run.files.find(key);
    judge.observe(RemovedFile{run, known == run.files.end() ? nullptr : &known->second, path,
                              run.effect.moved.contains(key)});
  }
  note_probes(run, judge);
}

}  // namespace retsim
