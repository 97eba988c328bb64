#include "model/vacuum/expiry.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/error.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

// One pass of Iceberg's RemoveSnapshots. Whatever no step keeps expires.
class ExpiryPass {
 public:
  ExpiryPass(const Phase& phase, const TableMetadata& table, Expiry expiry)
      : phase_(phase), table_(table), expiry_(std::move(expiry)) {
    expiry_.snapshots.resize(table.snapshots.size());
    positions_.reserve(table.snapshots.size());
    for (std::size_t at = 0; at < table.snapshots.size(); ++at) {
      if (!expiry_.snapshots[at].expires()) positions_.emplace_back(table.snapshots[at].id, at);
    }
    std::ranges::sort(positions_);
    const auto twice = std::ranges::adjacent_find(positions_, {}, &IdAndPosition::first);
    if (twice != positions_.end()) throw Error{refusal::duplicate_id(std::string{twice->first})};
  }

  Expiry run() && {
    if (std::cmp_less_equal(positions_.size(), phase_.only_above)) return std::move(expiry_);
    parents_.reserve(table_.snapshots.size());
    for (std::size_t at = 0; at < table_.snapshots.size(); ++at) parents_.push_back(parent_of(at));
    for (SnapshotFate& fate : expiry_.snapshots) {
      if (!fate.expires()) fate = {expire_loose};
    }
    const std::vector<Head> heads = remaining_refs();
    for (const Head& head : heads) keep_target(head);
    walked_by_.resize(table_.snapshots.size());
    kept_under_.resize(table_.snapshots.size());
    for (const Head& head : heads) {
      if (head.ref->type != RefType::branch) continue;
      const BranchLimits limits = limits_of(*head.ref);
      mark_ancestors(head, limits);
      keep_from_head(head, limits);
    }
    keep_recent_loose();
    return std::move(expiry_);
  }

 private:
  using enum SnapshotVerdict;
  using Position = std::optional<std::size_t>;
  using IdAndPosition = std::pair<std::string_view, std::size_t>;
  // A ref that stays, and the position of its snapshot.
  struct Head {
    const std::string* name;
    const Ref* ref;
    std::size_t at;
  };
  struct BranchLimits {
    Instant cutoff;
    std::int64_t min_snapshots;
  };

  [[nodiscard]] Position find(std::string_view id) const {
    const auto found = std::ranges::lower_bound(positions_, id, {}, &IdAndPosition::first);
    return found != positions_.end() && found->first == id ? found->second : Position{};
  }

  // A parent is nearly always the snapshot before, which saves a search. Until run() sets the
  // fates, only what an earlier pass removed expires.
  [[nodiscard]] Position parent_of(std::size_t at) const {
    const std::optional<std::string>& parent = table_.snapshots[at].parent;
    if (!parent) return {};
    const bool is_previous =
        at > 0 && table_.snapshots[at - 1].id == *parent && !expiry_.snapshots[at - 1].expires();
    return is_previous ? at - 1 : find(*parent);
  }

  // Iceberg counts time in whole milliseconds.
  [[nodiscard]] Instant ms_ago(std::int64_t age_ms) const {
    using std::chrono::milliseconds;
    return earlier(std::chrono::floor<milliseconds>(phase_.now), times(age_ms, milliseconds{1}));
  }

  [[nodiscard]] bool is_expired(const Ref& ref, std::size_t target) const {
    const auto max_age_ms = ref.max_ref_age_ms ? ref.max_ref_age_ms : phase_.max_ref_age_ms;
    return max_age_ms && table_.snapshots[target].at < ms_ago(*max_age_ms);
  }

  // Main comes first, so that a snapshot that several refs keep is credited to main.
  std::vector<Head> remaining_refs() {
    std::vector<Head> heads;
    heads.reserve(table_.refs.size());
    const std::vector<std::string> removed = std::exchange(expiry_.removed_refs, {});
    for (const auto& [name, ref] : table_.refs) {
      const Position target = find(ref.snapshot);
      if (name == main_branch) {
        if (!target) throw Error{refusal::dangling_branch(name, ref.snapshot)};
        heads.insert(heads.begin(), {&name, &ref, *target});
      } else if (!target || is_expired(ref, *target) || std::ranges::binary_search(removed, name)) {
        expiry_.removed_refs.push_back(name);
      } else {
        heads.push_back({&name, &ref, *target});
      }
    }
    return heads;
  }

  // The first reason to keep a snapshot stands.
  void set_fate(std::size_t at, SnapshotFate fate) {
    if (expiry_.snapshots[at].expires()) expiry_.snapshots[at] = std::move(fate);
  }

  void keep_target(const Head& head) {
    set_fate(head.at, {head.ref->type == RefType::tag ? keep_tagged : keep_head, *head.name});
  }

  [[nodiscard]] BranchLimits limits_of(const Ref& branch) const {
    return {branch.max_snapshot_age_ms ? ms_ago(*branch.max_snapshot_age_ms) : phase_.cutoff,
            branch.min_snapshots_to_keep.value_or(phase_.retain_last)};
  }

  // An ancestor of a branch is not loose, so it expires unless a branch keeps it.
  void mark_ancestors(const Head& branch, const BranchLimits& limits) {
    Position at = branch.at;
    for (; at && walked_by_[*at] == nullptr; at = parents_[*at]) {
      walked_by_[*at] = branch.ref;
      const bool recent = table_.snapshots[*at].at >= limits.cutoff;
      set_fate(*at, {recent ? expire_out_of_order : expire_on_branch, *branch.name,
                     limits.min_snapshots});
    }
    if (at && walked_by_[*at] == branch.ref)
      throw Error{refusal::own_ancestor(table_.snapshots[*at].id)};
  }

  // Walks back from the head, and stops at the first snapshot that neither limit keeps. It also
  // stops where a branch with limits as wide has walked, or many branches would cost their square.
  void keep_from_head(const Head& branch, const BranchLimits& limits) {
    BranchLimits left{limits.cutoff, std::max<std::int64_t>(limits.min_snapshots, 0)};
    for (Position at = branch.at; at; at = parents_[*at]) {
      const bool recent = table_.snapshots[*at].at >= limits.cutoff;
      if (!recent && left.min_snapshots == 0) break;
      std::optional<BranchLimits>& wide = kept_under_[*at];
      if (wide && wide->cutoff <= left.cutoff && wide->min_snapshots >= left.min_snapshots) break;
      if (!wide) {
        set_fate(*at, {recent ? keep_recent : keep_newest, *branch.name, limits.min_snapshots});
      }
      wide = left;
      if (left.min_snapshots > 0) --left.min_snapshots;
    }
  }

  void keep_recent_loose() {
    for (std::size_t at = 0; at < table_.snapshots.size(); ++at) {
      const Snapshot& snapshot = table_.snapshots[at];
      if (walked_by_[at] == nullptr && snapshot.at >= phase_.loose_cutoff && find(snapshot.id)) {
        set_fate(at, {keep_loose_recent});
      }
    }
  }

  const Phase& phase_;
  const TableMetadata& table_;
  Expiry expiry_;
  std::vector<IdAndPosition> positions_;  // Of those not yet removed, sorted.
  std::vector<Position> parents_;
  std::vector<const Ref*> walked_by_;
  // The limits of the last branch to keep each snapshot, with its count from that snapshot on.
  std::vector<std::optional<BranchLimits>> kept_under_;
};

}  // namespace

std::size_t Expiry::removals() const {
  return removed_refs.size() +
         static_cast<std::size_t>(std::ranges::count_if(snapshots, &SnapshotFate::expires));
}

Expiry expire(const Phase& phase, const TableMetadata& table, const Expiry& before) {
  assert(before.snapshots.empty() || before.snapshots.size() == table.snapshots.size());
  return ExpiryPass{phase, table, before}.run();
}

void remove_expired(const Expiry& expiry, TableMetadata& table) {
  for (const std::string& name : expiry.removed_refs) table.refs.erase(name);
  std::vector<Snapshot> remaining;
  for (std::size_t at = 0; at < table.snapshots.size(); ++at) {
    if (!expiry.snapshots.at(at).expires()) remaining.push_back(std::move(table.snapshots[at]));
  }
  table.snapshots = std::move(remaining);
}

std::vector<std::string_view> files_freed(const VacuumRules& rules, const TableMetadata& table,
                                          const Expiry& expiry) {
  if (std::ranges::none_of(expiry.snapshots, &SnapshotFate::expires)) return {};
  std::vector<bool> expired(table.snapshots.size());
  std::vector<bool> remaining(table.snapshots.size());
  for (std::size_t at = 0; at < table.snapshots.size(); ++at) {
    const Reading reading = rules.read(table.snapshots[at]);
    const bool expires = expiry.snapshots.at(at).expires();
    if (reading == Reading::incomplete && !expires)
      throw Error{refusal::unreadable(table.snapshots[at])};
    (expires ? expired : remaining)[at] = reading == Reading::complete;
  }
  return files_not_needed(rules, files_of(table, expired, remaining), table, remaining);
}

std::vector<std::string_view> files_not_needed(const VacuumRules& rules,
                                               std::vector<std::string_view> files,
                                               const TableMetadata& table,
                                               const std::vector<bool>& remaining) {
  std::vector<std::string_view> needed = files_of(table, remaining);
  needed.insert(needed.end(), table.metadata_files.begin(), table.metadata_files.end());
  const PathSet candidates{files};  // Usually far fewer than the needed files.
  std::vector<bool> is_spared(candidates.members().size());
  for (const std::string_view kept : needed) {
    for (const PathSet::Spelling& path : candidates.like(kept)) {
      if (rules.protects(kept, path)) is_spared[&path - candidates.members().data()] = true;
    }
  }
  files.clear();
  for (std::size_t at = 0; at < is_spared.size(); ++at) {
    if (!is_spared[at]) files.push_back(candidates.members()[at]);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace retsim
