#include <fmt/core.h>

#include <algorithm>

#include "properties/invariants/judge/world.hpp"

// Each commit is judged by what it did to the refs that were there before it, and to their rows. Of
// what the job says, only its purpose counts.
namespace retsim {
namespace {

constexpr ViolationKind main_removed{"the main branch was removed"};
constexpr ViolationKind ref_removed{"a ref was removed by maintenance"};
constexpr ViolationKind ref_moved{"a ref was moved off its commits"};
constexpr ViolationKind rows_lost{"committed rows were lost"};
constexpr ViolationKind applied_twice{"a commit was applied twice"};
constexpr ViolationKind rows_came_back{"dropped rows came back"};
constexpr ViolationKind never_committed{"a write that was reported as done was not committed"};

using Commit = InWorld<sim::Committed>;
using sim::Purpose;

// A ref that a commit has moved from one snapshot to another.
struct MovedRef {
  const Commit& commit;
  const std::string& name;
  const Snapshot& from;
  const Snapshot& to;
  sim::FileChanges files = commit.table().changes_between(&from, &to);

  [[nodiscard]] bool is_for(Purpose purpose) const { return commit.entry.purpose == purpose; }
};

// Expiry may remove a ref that is past its age.
bool has_lapsed(const Ref& ref, const Snapshot& target, const Commit& commit) {
  if (commit.entry.purpose != Purpose::expiry) return false;
  const sim::CleanupPlan* plan = commit.entry.plan;
  const VacuumRequest expiry{
      .now = believed_time(plan != nullptr ? plan->asked : commit.job.clock(commit.world),
                           commit.world),
      .table = {.properties = plan != nullptr ? plan->request.table.properties
                                              : commit.table().metadata.properties,
                .snapshots = {{.id = target.id, .at = target.at}},
                .refs = {{"ref", ref}}},
      .runner = Runner::expiry_call};
  const VacuumTerms terms{.history = terms_of(expiry, {}, {}).history};
  return kept_history(expiry.table, expiry.now, terms).refs.empty();
}

void judge_removal(const std::string& name, const Ref& ref, const Snapshot& target,
                   const Commit& commit, Judge& judge) {
  if (name == main_branch) {
    judge.violated(main_removed,
                   fmt::format("The main branch was at snapshot {}. It is gone, so the table reads "
                               "as empty.",
                               in_quotes(target.id)));
  } else if (!has_lapsed(ref, target, commit)) {
    judge.violated(ref_removed,
                   fmt::format("The {} {} on snapshot {} was acknowledged, and is gone.",
                               ref.type == RefType::tag ? "tag" : "branch", in_quotes(name),
                               in_quotes(target.id)));
  }
}

bool descends(const MovedRef& moved) {
  if (moved.to.parent == moved.from.id) return true;
  return std::ranges::count(moved.commit.table().ancestors(&moved.to), &moved.from) > 0;
}

std::string row_text(const sim::Row& row) {
  return "A row of partition " + in_quotes(row.partition);
}

// The rows of `files` that `others` do not hold, by id.
std::vector<const sim::Row*> rows_only_in(const std::vector<sim::FileId>& files,
                                          const std::vector<sim::FileId>& others,
                                          const sim::TableState& table) {
  std::vector<const sim::Row*> rows = table.rows_in(files);
  if (rows.empty()) return rows;
  std::vector<const sim::Row*> other_rows = table.rows_in(others);
  std::ranges::sort(rows, {}, &sim::Row::id);
  std::ranges::sort(other_rows, {}, &sim::Row::id);
  std::vector<const sim::Row*> only;
  std::ranges::set_difference(rows, other_rows, std::back_inserter(only), {}, &sim::Row::id,
                              &sim::Row::id);
  return only;
}

// What retention drops is the concern of never-delete-early.
void judge_losses(const MovedRef& moved, Judge& judge) {
  if (moved.is_for(Purpose::retention) || moved.is_for(Purpose::overwrite)) return;
  const sim::TableState& table = moved.commit.table();
  const auto lost = [&](const std::string& what) {
    judge.violated(rows_lost, fmt::format("{} was in {}, and snapshot {} has lost it.", what,
                                          in_quotes(moved.name), in_quotes(moved.to.id)));
  };
  if (moved.is_for(Purpose::compaction)) {
    const auto rows = rows_only_in(moved.files.removed, moved.files.added, table);
    if (!rows.empty()) lost(row_text(*rows[0]));
    return;
  }
  for (const sim::FileId file : moved.files.removed) {
    const std::string& path = table.path(file);
    if (table.is_data_file(path)) return lost("The file " + moved.commit.file_name(path));
  }
}

// The name of a data file or a row that the commit has added, and that is now there twice, or "".
std::string doubled(const MovedRef& moved, const std::vector<const sim::Row*>& gained) {
  const sim::TableState& table = moved.commit.table();
  std::vector<std::uint8_t> listings(table.metadata.pool.size());  // Counted up to 2.
  for (const sim::FileId file : table.files(&moved.to))
    listings[file] += listings[file] < 2 ? 1 : 0;
  for (const sim::FileId file : moved.files.added) {
    if (listings[file] == 2 && table.is_data_file(table.path(file))) {
      return "The file " + moved.commit.file_name(table.path(file));
    }
  }
  if (moved.name != main_branch || gained.empty()) return "";
  std::vector<int> copies(gained.size());
  for (const sim::Row* row : table.rows) {
    const auto found = std::ranges::lower_bound(gained, row->id, {}, &sim::Row::id);
    if (found == gained.end() || (*found)->id != row->id) continue;
    if (++copies[static_cast<std::size_t>(found - gained.begin())] > 1) return row_text(*row);
  }
  return "";
}

void judge_gains(const MovedRef& moved, Judge& judge) {
  for (const sim::FileId file : moved.files.removed) {
    const std::string& path = moved.commit.table().path(file);
    if (!moved.is_for(Purpose::append) || path.find("-deletes.") == std::string::npos) continue;
    judge.violated(rows_came_back,
                   fmt::format("Snapshot {} has lost the delete file {}, so its rows are back.",
                               in_quotes(moved.to.id), moved.commit.file_name(path)));
  }
  const auto gained = rows_only_in(moved.files.added, moved.files.removed, moved.commit.table());
  if (const std::string twice = doubled(moved, gained); !twice.empty()) {
    judge.violated(applied_twice,
                   fmt::format("{} is in snapshot {} twice.", twice, in_quotes(moved.to.id)),
                   moved.is_for(Purpose::publish) ? assumption::published_once : "");
  } else if (!gained.empty() &&
             (moved.is_for(Purpose::compaction) || moved.is_for(Purpose::retention))) {
    judge.violated(rows_came_back,
                   fmt::format("{} had left the table, and snapshot {} brings it back.",
                               row_text(*gained[0]), in_quotes(moved.to.id)));
  }
}

void judge_move(const MovedRef& moved, Judge& judge) {
  if (moved.is_for(Purpose::expiry) || !descends(moved)) {
    return judge.violated(
        ref_moved,
        fmt::format("The ref {} was acknowledged at snapshot {}, and is now at {}.",
                    in_quotes(moved.name), in_quotes(moved.from.id), in_quotes(moved.to.id)));
  }
  judge_losses(moved, judge);
  judge_gains(moved, judge);
}

// A ref that is left without its snapshot is the concern of snapshots-readable.
void commit_keeps_earlier_ones(const Commit& commit, Judge& judge) {
  const sim::TableState& table = commit.table();
  const sim::Applied& applied = commit.entry.applied;
  for (const auto& [name, before] : applied.refs_before) {
    judge.tested();
    const auto after = table.metadata.refs.find(name);
    if (after != table.metadata.refs.end() && after->second.snapshot == before.snapshot) continue;
    const Snapshot* from = applied.snapshot(table, before.snapshot);
    if (from == nullptr) continue;
    if (after == table.metadata.refs.end()) {
      judge_removal(name, before, *from, commit, judge);
    } else if (commit.entry.purpose != Purpose::rollback) {
      const Snapshot* to = applied.snapshot(table, after->second.snapshot);
      if (to != nullptr) judge_move({commit, name, *from, *to}, judge);
    }
  }
}

void client_appends_once(const ClientAppended& run, Judge& judge) {
  judge.tested();
  if (run.claims_success && run.appends == 0) {
    judge.violated(never_committed, "The job reported success, but main gained no data from it.");
  }
  if (run.usual_appends && run.appends > std::max(*run.usual_appends, 1)) {
    judge.violated(applied_twice, fmt::format("One run of the job appended {} times, and not {}.",
                                              run.appends, *run.usual_appends));
  }
}

}  // namespace

Definition define::commits_kept() {
  return {.name = "commits-kept",
          .harm = Harm::rows_lost,
          .statement =
              "What the catalog acknowledged is never undone by maintenance, and never applied "
              "twice.",
          .kinds = {main_removed, ref_removed, ref_moved, rows_lost, applied_twice, rows_came_back,
                    never_committed},
          .checks = {commit_keeps_earlier_ones, client_appends_once}};
}

}  // namespace retsim
