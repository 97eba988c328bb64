#include "model/vacuum/wording.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim {
namespace {

const char* name_of(CutoffSource source) {
  switch (source) {
    case CutoffSource::retain:
      return "RETAIN";
    case CutoffSource::older_than:
      return "older_than";
    case CutoffSource::history_policy:
      return "the history policy";
    case CutoffSource::table_grace:
      return "the table's grace period";
    case CutoffSource::job_grace:
      return "the job's grace period";
    case CutoffSource::iceberg_default:
      break;
  }
  return "Iceberg's default";
}

void explain_phase(const VacuumRequest& request, const Phase& phase, Derivation& steps) {
  if (phase.only_above > 0) {
    steps.push_back({"versions cap", std::to_string(phase.only_above),
                     "if more remain, a second pass expires at any age"});
    return;
  }
  const auto add = [&](const char* name, Instant at, const char* why) {
    const bool past = at >= start_of_year_1 && at < request.now;
    steps.push_back({name, cutoff_text(at, request.session_zone),
                     past ? fmt::format("{} ago: {}", to_text(request.now - at), why) : why});
  };
  const auto [source, meant, received] = phase.origin;
  if (meant != received) add("cutoff meant", meant, "it changes on its way to Iceberg");
  if (phase.kind == Phase::Kind::remove_orphans) {
    add("orphan cutoff", received, name_of(source));
    if (phase.cutoff != received) {
      add("replica cutoff", phase.cutoff, "a replica's files wait longer for their commit");
    }
    return;
  }
  const bool is_from_property = source == CutoffSource::iceberg_default &&
                                request.table.properties.contains(property::max_snapshot_age);
  add("expiry cutoff", received, is_from_property ? property::max_snapshot_age : name_of(source));
  steps.push_back({"retain last", std::to_string(phase.retain_last),
                   "each branch keeps this many snapshots at any age"});
  if (phase.loose_cutoff != phase.cutoff) {
    add("staged cutoff", phase.loose_cutoff, "for snapshots on no branch");
  }
}

void explain_snapshots(const VacuumRequest& request, const Expiry& expiry, Derivation& steps) {
  for (const std::string& name : expiry.removed_refs) {
    steps.push_back(
        {"ref " + name, "removed", "its snapshot is gone, or past the ref's maximum age"});
  }
  for (std::size_t at = 0; at < expiry.snapshots.size(); ++at) {
    const Snapshot& snapshot = request.table.snapshots[at];
    const SnapshotFate& fate = expiry.snapshots[at];
    steps.push_back({"snapshot " + snapshot.id, fate.expires() ? "expires" : "kept",
                     fmt::format("made {}; {}", local_and_utc(snapshot.at, request.session_zone),
                                 reason_of(fate))});
  }
}

// Leaves out the files that stay because the table refers to them.
void explain_files(const VacuumRequest& request, const VacuumOutcome& outcome, Derivation& steps) {
  const auto add = [&](std::string_view path, const char* fate, std::string why) {
    steps.push_back({"file " + relative_path(path, request.table.location), fate, std::move(why)});
  };
  const auto fate_of = [](const Removal& removal) {
    return removal.backup ? "moved to the backup" : "deleted";
  };
  auto orphan = outcome.orphans.begin();
  for (std::size_t at = 0; at < outcome.scan.verdicts.size(); ++at) {
    const OrphanVerdict verdict = outcome.scan.verdicts[at];
    if (verdict == OrphanVerdict::keep_referenced) continue;
    const ListedFile& file = request.listing[at];
    const std::string time = file.modified_at ? cutoff_text(*file.modified_at, request.session_zone)
                                              : "at no known time";
    add(file.path, verdict == OrphanVerdict::remove ? fate_of(*orphan++) : "kept",
        fmt::format("written {}; {}", time, reason_of(verdict)));
  }
  for (const Removal& removal : outcome.freed) {
    add(removal.path, fate_of(removal), "only expired snapshots need it");
  }
}

}  // namespace

std::string cutoff_text(Instant cutoff, const Zone& zone) {
  if (cutoff < start_of_year_1) return "before year 1";
  if (cutoff >= end_of_year_9999) return "after year 9999";
  return local_and_utc(cutoff, zone);
}

std::string reason_of(const SnapshotFate& fate) {
  const std::string ref = in_quotes(fate.ref);
  const std::string newest = fate.min_snapshots > 1
                                 ? fmt::format("among its newest {} snapshots", fate.min_snapshots)
                                 : "its newest snapshot";
  switch (fate.verdict) {
    case SnapshotVerdict::keep_untouched:
      return "expiry did not run";
    case SnapshotVerdict::keep_head:
      return "it is the head of branch " + ref;
    case SnapshotVerdict::keep_tagged:
      return "tag " + ref + " points at it";
    case SnapshotVerdict::keep_recent:
      return "it is not older than the cutoff of branch " + ref;
    case SnapshotVerdict::keep_newest:
      return fmt::format("it is older than the cutoff of branch {}, but is {}, kept at any age",
                         ref, newest);
    case SnapshotVerdict::keep_loose_recent:
      return "it is on no branch, and not older than the cutoff";
    case SnapshotVerdict::expire_on_branch:
      return fmt::format("it is older than the cutoff of branch {}, and not {}", ref, newest);
    case SnapshotVerdict::expire_out_of_order:
      return fmt::format("a later commit on branch {} has a time before the cutoff", ref);
    case SnapshotVerdict::expire_loose:
      return "it is on no branch, and older than the cutoff";
  }
  return {};
}

std::string_view reason_of(OrphanVerdict verdict) {
  switch (verdict) {
    case OrphanVerdict::keep_referenced:
      return "the table refers to it";
    case OrphanVerdict::keep_other_spelling:
      return "the table may refer to it under another spelling";
    case OrphanVerdict::keep_outside:
      return "it is outside the table's location";
    case OrphanVerdict::keep_backup:
      return "it is in the backup";
    case OrphanVerdict::keep_hidden:
      return "its name, or a folder's, is hidden";
    case OrphanVerdict::keep_old_metadata:
      return "old metadata files are spared";
    case OrphanVerdict::keep_age_unknown:
      return "its age is unknown";
    case OrphanVerdict::keep_too_young:
      return "it is not older than the orphan cutoff";
    case OrphanVerdict::keep_in_doubt:
      return "it looks like an orphan, but that cannot be proved";
    case OrphanVerdict::remove:
      return "nothing refers to it, and it is older than the orphan cutoff";
  }
  return {};
}

std::map<std::string, std::string> refs_by_snapshot(const TableMetadata& table,
                                                    const std::set<std::string>& removed) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, ref] : table.refs) {
    std::string& text = texts[ref.snapshot];
    text += fmt::format("{}{} {}{}", text.empty() ? "" : ", ",
                        ref.type == RefType::tag ? "tag" : "branch", name,
                        removed.contains(name) ? " (removed)" : "");
  }
  return texts;
}

// Expiry is told first, in whichever order the phases run.
void explain_plan(const VacuumRequest& request, const std::vector<Phase>& phases,
                  Derivation& steps) {
  for (const Phase::Kind kind : {Phase::Kind::expire, Phase::Kind::remove_orphans}) {
    for (const Phase& phase : phases) {
      if (phase.kind == kind) explain_phase(request, phase, steps);
    }
  }
}

void explain_outcome(const VacuumRequest& request, const VacuumOutcome& outcome,
                     Derivation& steps) {
  explain_snapshots(request, outcome.expiry, steps);
  explain_files(request, outcome, steps);
}

namespace refusal {

std::string not_openhouse() {
  return fmt::format("VACUUM runs only on OpenHouse tables, and this one has no '{}'.",
                     property::table_id);
}

std::string not_opted_in() {
  return fmt::format("VACUUM is not enabled for this table. Set its property '{}' to true.",
                     property::vacuum_enabled);
}

std::string job_disabled(std::string_view key) {
  return fmt::format("The job skips this table, because '{}' is true.", key);
}

std::string gc_disabled() {
  return fmt::format(
      "Garbage collection is off, so other tables may use these files. If none does, set '{}' to "
      "true.",
      property::gc_enabled);
}

std::string grace_too_short(Instant cutoff) {
  return fmt::format(
      "The orphan cutoff, {}, is less than 24 hours ago, so it could take the files of a write in "
      "progress. Retain at least 24 hours, or leave orphans alone.",
      cutoff_text(cutoff));
}

std::string not_a_number(std::string_view key, std::string_view value) {
  return fmt::format("The property '{}' is {}. Set it to a whole number, or unset it.", key,
                     in_quotes(value));
}

std::string duplicate_id(std::string_view id) {
  return fmt::format("Two snapshots have the id {}. Give each its own.", in_quotes(id));
}

std::string dangling_branch(std::string_view name, std::string_view snapshot) {
  return fmt::format("The branch {} points at snapshot {}, which the table does not have.",
                     in_quotes(name), in_quotes(snapshot));
}

std::string own_ancestor(std::string_view id) {
  return fmt::format("Snapshot {} is its own ancestor. Correct the parents.", in_quotes(id));
}

std::string unreadable(const Snapshot& snapshot) {
  return "The files of snapshot " + in_quotes(snapshot.id) +
         " could not all be read, so any file might be one of them. Run again once they can be.";
}

std::string shared_location(const TableMetadata& table) {
  return fmt::format(
      "The table {} also keeps files in {}, and they would look like orphans. Give each table a "
      "location of its own.",
      in_quotes(table.neighbours.at(0).name), in_quotes(table.location));
}

std::string other_store(std::string_view referenced, std::string_view listed) {
  return fmt::format(
      "The table refers to {}, but the listing has {}, which may or may not be the same file. If "
      "both name one store, declare their authorities as aliases.",
      printable(referenced), printable(listed));
}

}  // namespace refusal
}  // namespace retsim
