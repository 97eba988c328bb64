#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/subject.hpp"
#include "properties/invariants/judge/judge.hpp"
#include "properties/invariants/judge/vacuum_files.hpp"

// What the invariants observe of VACUUM, the scheduled jobs and the direct calls.
namespace retsim {

// A request, with what the judge must know besides.
struct VacuumInput {
  VacuumRequest request;
  VacuumIntent intent;
  // An outside implementation may be a little more cautious than the rules: see with_slack().
  bool allows_caution = false;
};

// What a reply did, whichever list it said so in. Files go by file_key().
struct VacuumEffect {
  explicit VacuumEffect(const Reply& reply);
  VacuumEffect() = default;

  std::set<std::string> expired;
  std::map<std::string, std::string> gone;  // Deleted or moved, each with the reply's spelling.
  std::set<std::string> moved;
  std::set<std::string> removed_refs;
  std::optional<std::string> error;  // A refusal is an error that changed nothing.

  [[nodiscard]] bool changes_anything() const {
    return !expired.empty() || !gone.empty() || !removed_refs.empty();
  }
  // "snapshot 's1'" or "the file 'x'": something that this removed and `other` did not, or "".
  [[nodiscard]] std::string beyond(const VacuumEffect& other) const;
};

// One run that nothing disturbed: what it had to keep, what it had to remove, and what it did.
struct VacuumRun {
  VacuumRun(const VacuumInput& asked, const Reply& reply, const VacuumSettings& settings);

  // A run that must be refused is judged by `gated` alone.
  [[nodiscard]] bool is_forbidden() const { return !terms.forbidden.empty(); }
  // Whether it had no excuse for leaving work undone.
  [[nodiscard]] bool must_finish() const;
  // Out of quota, or a replica, whose commit needs rights that the caller may not have.
  [[nodiscard]] bool commit_may_fail() const;

  // Whether the snapshot must expire, even with the caution that is allowed.
  [[nodiscard]] bool is_due(const Snapshot& snapshot) const { return standing_of(snapshot).is_due; }
  // The name of a ref that must stay and that points at the snapshot, or null.
  [[nodiscard]] const std::string* ref_at(const Snapshot& snapshot) const;
  // A snapshot that outlives the run and needs the file, or null.
  [[nodiscard]] const Snapshot* remaining_user(const KnownFile& file) const;
  // Whether the run had the right to delete the file, or to move it.
  [[nodiscard]] bool may_remove(const KnownFile& file) const;

  // The path in quotes, relative to the table's location.
  [[nodiscard]] std::string file_name(std::string_view path) const;
  [[nodiscard]] std::string age_text(Instant at) const;
  // "The orphan 'x' is still there at the age of 9 d"
  [[nodiscard]] std::string orphan_text(const KnownFile& file) const;
  // Ends a sentence about what is still there, with the run's error if it has one.
  [[nodiscard]] std::string left_behind_text(const std::string& what) const;

  const VacuumInput& input;
  const VacuumRequest& request;
  VacuumEffect effect;
  KnownFiles files;
  // What it removes is judged by these.
  VacuumTerms terms;
  KeptHistory kept;
  // What it leaves behind is judged by these, which allow for caution.
  VacuumTerms lenient_terms;
  KeptHistory lenient_kept;

 private:
  // Each file asks about many snapshots, so this is worked out once for each.
  struct Standing {
    bool is_due = false;
    bool remains = false;  // It outlives the run, or a ref that must stay points at it.
  };

  [[nodiscard]] Standing standing_of(const Snapshot& snapshot) const {
    return standings_.at(static_cast<std::size_t>(&snapshot - request.table.snapshots.data()));
  }

  std::vector<Standing> standings_;
};

// A file that a run with no reason to be refused has deleted or moved.
struct RemovedFile {
  const VacuumRun& run;
  const KnownFile* known;  // Null if the table does not have it.
  std::string_view path;   // As the reply spells it.
  bool is_moved;
};

struct VacuumRelation {
  // The request with one thing changed, or nothing if the relation says nothing about it.
  std::optional<VacuumRequest> (*follow_up)(const VacuumInput& source);
  void (*check)(const VacuumRun& source, const VacuumRequest& follow_up, const VacuumEffect& effect,
                Judge&);
};

// Observes the run and each file that it removed, and notes the probes that it reached.
void judge_vacuum(const VacuumRun& run, Judge& judge);

namespace vacuum_probe {
inline constexpr std::string_view snapshot_at_cutoff = "a snapshot exactly at the expiry cutoff";
inline constexpr std::string_view file_at_cutoff = "a stray file exactly at the orphan cutoff";
inline constexpr std::string_view lapsed_ref = "a ref past its age";
inline constexpr std::string_view shared_file = "a file of both an expired and a kept snapshot";
inline constexpr std::string_view marked_file = "a file that is due and marked for backup";
inline constexpr std::string_view blocked_commit = "orphans and snapshots both due, out of quota";
inline constexpr std::string_view doubtful_spelling = "a live file listed under another spelling";
inline constexpr std::string_view kept_by_unreadable =
    "a file that expiry would free, but for a kept snapshot that is unreadable";
}  // namespace vacuum_probe

}  // namespace retsim
