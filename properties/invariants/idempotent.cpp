#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

constexpr ViolationKind second_run_deletes{"a second retention run deletes more"};
constexpr ViolationKind longer_policy_deletes{"a longer policy deletes more"};
constexpr ViolationKind second_vacuum_removes{"a second VACUUM removed more"};
constexpr ViolationKind longer_retain_removes{"a longer RETAIN removed more"};

constexpr std::int64_t greatest_count = std::numeric_limits<std::int32_t>::max();

void second_run_deletes_nothing(const RepeatedRun& runs, Judge& judge) {
  const RetentionRun& first = runs.first;
  const RetentionRun& second = runs.second;
  // On the same table, only a subject that remembers earlier requests can answer differently.
  if (second.request.labels != first.request.labels) judge.tested();
  if (!second.deletes_more_than(first)) return;
  const auto label = std::ranges::find_if(
      second.reply.dropped, [&](const std::string& dropped) { return !first.drops(dropped); });
  judge.violated(
      second_run_deletes,
      label != second.reply.dropped.end()
          ? fmt::format("A second run at the same instant drops label {}, which the first kept.",
                        in_quotes(*label))
          : fmt::format("A run gives {}, and a second at the same instant {}.",
                        differing_part(first, second), differing_part(second, first)));
}

std::vector<RetentionRequest> keeping_one_period_more(const RetentionRequest& run) {
  // Where labels do not sort, a longer policy need not delete less, and the rows are lost anyway.
  if (!has_ordered_column(run) || run.policy.count == greatest_count) return {};
  RetentionRequest longer = run;
  ++longer.policy.count;
  return {longer};
}

void longer_policy_deletes_no_more(const RetentionRun& run, const RetentionRun& longer,
                                   Judge& judge) {
  judge.tested();
  if (!longer.deletes_more_than(run)) return;
  judge.violated(longer_policy_deletes,
                 fmt::format("Keeping {} gives {}, but keeping {} gives {}.",
                             periods_text(run.request.policy), differing_part(run, longer),
                             periods_text(longer.request.policy), differing_part(longer, run)));
}

std::optional<VacuumRequest> retaining_longer(const VacuumInput& input) {
  std::optional<VacuumStatement> statement = input.intent.statement;
  if (input.request.runner != Runner::command || !statement || !statement->retain_hours) return {};
  statement->retain_hours = std::min(*statement->retain_hours * 2 + 1, greatest_count);
  VacuumRequest longer = input.request;
  longer.statement = to_text(*statement);
  return longer;
}

void longer_retain_removes_no_more(const VacuumRun& run, const VacuumRequest& longer,
                                   const VacuumEffect& effect, Judge& judge) {
  if (run.effect.error) return;
  judge.tested();
  const std::string more = effect.beyond(run.effect);
  if (more.empty()) return;
  judge.violated(longer_retain_removes,
                 fmt::format("{} removes {}, which the shorter RETAIN keeps.",
                             printable(longer.statement), more));
}

// A reply over the protocol does not name the refs that it removed, so it does not say what table
// it left. The second VACUUM therefore runs on the table from which exactly what is due has gone,
// and is judged only if the first removed exactly that.
VacuumEffect all_that_is_due(const VacuumInput& input, const KnownFiles& files) {
  const VacuumRequest& request = input.request;
  const VacuumTerms terms = terms_of(request, input.intent, VacuumSettings{});
  // The job's cap can cut a branch off from a snapshot that it alone kept through the age pass.
  const bool has_cap = terms.history && terms.history->cap > 0;
  if (!terms.forbidden.empty() || request.out_of_quota || has_cap) return {};
  const KeptHistory kept = kept_history(request.table, request.now, terms);
  const auto is_due = [&](const Snapshot* one) { return !kept.snapshots.contains(one->id); };
  VacuumEffect due;
  for (const auto& [key, file] : files) {
    // The newest snapshot is the likeliest to be kept.
    const bool is_freed = terms.history && terms.history->frees_files && !file.needed_by.empty() &&
                          std::all_of(file.needed_by.rbegin(), file.needed_by.rend(), is_due);
    if (is_freed || file.is_due_orphan(terms)) due.gone.emplace(key, key);
  }
  for (const Snapshot& snapshot : request.table.snapshots) {
    if (is_due(&snapshot)) due.expired.insert(snapshot.id);
  }
  for (const auto& ref : request.table.refs) {
    if (!kept.refs.contains(ref.first)) due.removed_refs.insert(ref.first);
  }
  return due;
}

std::optional<VacuumRequest> after_all_that_is_due(const VacuumInput& input) {
  const VacuumEffect due = all_that_is_due(input, known_files(input.request));
  if (due.gone.empty() && due.expired.empty()) return {};
  VacuumRequest second = input.request;
  std::erase_if(second.table.refs,
                [&](const auto& ref) { return due.removed_refs.contains(ref.first); });
  std::erase_if(second.table.snapshots,
                [&](const Snapshot& snapshot) { return due.expired.contains(snapshot.id); });
  std::erase_if(second.listing,
                [&](const ListedFile& file) { return due.gone.contains(file_key(file.path)); });
  return second;
}

void second_vacuum_removes_nothing(const VacuumRun& first, const VacuumRequest& /*follow_up*/,
                                   const VacuumEffect& second, Judge& judge) {
  VacuumEffect due = all_that_is_due(first.input, first.files);
  due.removed_refs = first.effect.removed_refs;
  if (first.effect.error || !first.effect.beyond(due).empty() ||
      !due.beyond(first.effect).empty()) {
    return;
  }
  judge.tested();
  if (!second.changes_anything()) return;
  judge.violated(second_vacuum_removes,
                 fmt::format("A second run at the same instant removes {}.", second.beyond({})));
}

}  // namespace

Definition define::idempotent() {
  return {
      .name = "idempotent",
      .statement = "A second run at one instant does nothing, and keeping more never deletes more.",
      .kinds = {second_run_deletes, longer_policy_deletes, second_vacuum_removes,
                longer_retain_removes},
      .checks = {second_run_deletes_nothing,
                 RetentionRelation{keeping_one_period_more, longer_policy_deletes_no_more},
                 VacuumRelation{retaining_longer, longer_retain_removes_no_more},
                 VacuumRelation{after_all_that_is_due, second_vacuum_removes_nothing}}};
}

}  // namespace retsim
