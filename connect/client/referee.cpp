#include "connect/client/referee.hpp"

#include <algorithm>

#include "connect/client/loss.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim::client {
namespace {

const Variant& reference() {
  static const Variant variant;
  return variant;
}

const sim::TableState& state_of(const sim::World& world) { return *world.tables[0].state; }

const InvariantSet liveness{Invariant::garbage_collected, Invariant::bounded_over_retention};

VacuumReply difference_between(const sim::World& before, const sim::World& after) {
  VacuumReply reply;
  for (const Snapshot& snapshot : state_of(before).metadata.snapshots) {
    if (!state_of(after).snapshot(snapshot.id)) reply.expired_snapshots.push_back(snapshot.id);
  }
  const std::vector<ListedFile>& left = after.storage(0).listing();
  for (const ListedFile& file : before.storage(0).listing()) {
    if (std::ranges::binary_search(left, file.path, {}, &ListedFile::path)) continue;
    reply.orphans.push_back(file.path);
  }
  return reply;
}

}  // namespace

Referee::Referee(const Race& race, const Settings& settings)
    : WorldJudge(reference(), CheckLevel::steps), race_(race), settings_(settings) {}

sim::CleanupPlan Referee::plan(Runner runner, const sim::World& world) const {
  const sim::Event& task = race_.task();
  VacuumRequest request{.now = world.now,
                        .table = state_of(world).metadata,
                        .runner = runner,
                        .older_than = task.older_than};
  if (runner == Runner::expiry_call) request.retain_last = task.retain_last;
  return {std::move(request), {world.now}};
}

void Referee::before_commit(const sim::World& world, const sim::Job& job,
                            const sim::CommitRequest& commit,
                            const std::vector<std::string>& unseen_refs) {
  // A job that is not to expire anything is held to the terms of one that leaves snapshots alone.
  VacuumRequest request =
      plan(expires(race_.job) ? Runner::expiry_call : Runner::orphan_call, world).request;
  for (const std::string& name : unseen_refs) request.table.refs.erase(name);
  VacuumReply reply;
  for (const sim::Update& update : commit.updates) {
    if (const auto* add = std::get_if<sim::AddSnapshot>(&update)) {
      record(world, job, sim::FilesCommitted{add->snapshot.files});
    } else if (const auto* ref = std::get_if<sim::RemoveRef>(&update)) {
      if (request.table.refs.contains(ref->name)) reply.removed_refs.push_back(ref->name);
    } else if (const auto* remove = std::get_if<sim::RemoveSnapshots>(&update)) {
      std::ranges::copy_if(remove->ids, std::back_inserter(reply.expired_snapshots),
                           [&](const auto& id) { return state_of(world).snapshot(id) != nullptr; });
    }
  }
  judge_harm(std::move(request), reply);
}

void Referee::remember_files(const sim::World& world) {
  const std::vector<std::string>& paths = state_of(world).metadata.pool;
  once_needed_.insert(paths.begin(), paths.end());
}

void Referee::after_commit(const sim::World& before, const sim::World& after, const sim::Job& job) {
  if (race_.job != JobKind::retention) return;
  adopt_only({Invariant::never_delete_early}, judge_retention(before, after, job, ""));
}

void Referee::after_removal(const sim::World& world, const sim::Job& job,
                            const std::vector<ListedFile>& files,
                            const std::set<std::string>& uploads) {
  VacuumRequest request =
      plan(sweeps(race_.job) ? Runner::orphan_call : Runner::expiry_call, world).request;
  VacuumReply reply;
  for (const ListedFile& file : files) {
    const bool is_freed = expires(race_.job) && once_needed_.contains(file.path);
    if (!is_forbidden(world) && (is_freed || uploads.contains(file.path))) {
      using enum sim::FileRemoved::As;
      const std::size_t earlier_count = fresh_.size();
      record(world, job, sim::FileRemoved{file, is_freed ? expired : abandoned, false, nullptr});
      for (Violation& violation : std::span{fresh_}.subspan(earlier_count)) {
        if (violation.invariant != Invariant::snapshots_readable) continue;
        violation.loss = measure_file_loss(state_of(world), file.path);
      }
    } else if (!uploads.contains(file.path)) {
      request.listing.push_back(file);
      reply.orphans.push_back(file.path);
    }
  }
  if (!reply.orphans.empty()) judge_harm(std::move(request), reply);
}

void Referee::after_whole_run(const sim::World& before, const sim::World& after,
                              const sim::Job& job, const std::string& error) {
  InvariantSet wanted = liveness.with({Invariant::whole_partitions});
  if (is_forbidden(before)) wanted.add(Invariant::gated);
  for (const Judge& judge : judge_whole_run(before, after, job, error)) adopt_only(wanted, judge);
}

bool Referee::is_work_left(const sim::World& world, const sim::Job& job) const {
  for (const Judge& judge : judge_whole_run(world, world, job, "")) {
    for (const Violation& violation : judge.judgement.violations) {
      if (liveness.has(violation.invariant)) return true;
    }
  }
  return false;
}

bool Referee::is_forbidden(const sim::World& world) const {
  if (!expires(race_.job) && !sweeps(race_.job)) return false;
  const Runner runner = sweeps(race_.job) ? Runner::orphan_call : Runner::expiry_call;
  return !terms_of(plan(runner, world).request, {}, {}).forbidden.empty();
}

std::vector<Judge> Referee::judge_whole_run(const sim::World& before, const sim::World& after,
                                            const sim::Job& job, const std::string& error) const {
  if (race_.job == JobKind::retention) return {judge_retention(before, after, job, error)};
  VacuumReply reply = difference_between(before, after);
  if (!error.empty()) reply.error = error;
  std::vector<Judge> judges;
  for (const Runner runner : {Runner::expiry_call, Runner::orphan_call}) {
    if (!(runner == Runner::expiry_call ? expires(race_.job) : sweeps(race_.job))) continue;
    VacuumRequest request = plan(runner, before).request;
    request.listing = before.storage(0).listing();
    judges.push_back(judge_cleanup(std::move(request), reply));
  }
  return judges;
}

// One step is judged as if it were a whole run, but only for what it removed.
void Referee::judge_harm(VacuumRequest request, const VacuumReply& reply) {
  InvariantSet wanted{Invariant::snapshots_readable, Invariant::history_kept};
  if (!terms_of(request, {}, {}).forbidden.empty()) wanted.add(Invariant::gated);
  adopt_only(wanted, judge_cleanup(std::move(request), reply));
}

Judge Referee::judge_cleanup(VacuumRequest request, const VacuumReply& reply) const {
  const VacuumInput input{.request = std::move(request), .allows_caution = true};
  Judge judge;
  judge_vacuum({input, reply, vacuum_settings(settings_.rules)}, judge);
  return judge;
}

Judge Referee::judge_retention(const sim::World& before, const sim::World& after,
                               const sim::Job& job, const std::string& error) const {
  std::set<std::uint64_t> kept;
  for (const sim::Row* row : state_of(after).rows) kept.insert(row->id);
  std::vector<bool> dropped;
  for (const sim::Row* row : state_of(before).rows) dropped.push_back(!kept.contains(row->id));
  const sim::RetentionConcluded run{state_of(before), {before.now}, dropped, nullptr, error};
  Judge judge;
  const RetentionOutcome outcome{{run, before, job, settings_.rules.analyzer.strategies.front()}};
  judge.observe(outcome);
  for (Violation& violation : judge.judgement.violations) {
    if (violation.invariant == Invariant::never_delete_early)
      violation.loss = measure_row_loss(outcome);
  }
  return judge;
}

void Referee::adopt_only(const InvariantSet& wanted, const Judge& judge) {
  checked_ = checked_.with(judge.judgement.checked.without(InvariantSet::all().without(wanted)));
  std::ranges::copy_if(judge.judgement.violations, std::back_inserter(fresh_),
                       [&](const Violation& violation) { return wanted.has(violation.invariant); });
}

InvariantSet Referee::checked() const {
  Result counted;
  cases.add_to(counted);
  InvariantSet all = checked_;
  for (const auto& [invariant, count] : counted.cases) all.add(invariant);
  return all;
}

void Referee::on_violation(const sim::World& /*world*/, const Violation& violation) {
  fresh_.push_back(violation);
}

}  // namespace retsim::client
