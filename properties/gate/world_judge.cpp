#include "properties/gate/world_judge.hpp"

#include <algorithm>

#include "model/retention/set_policy.hpp"
#include "properties/gate/trial.hpp"
#include "properties/gate/world_requests.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/schedule.hpp"
#include "properties/invariants/judge/world.hpp"

namespace retsim {
namespace {

template <typename... Entries>
InvariantSet invariants_on_entries(std::type_identity<std::variant<Entries...>> /*journal*/) {
  return invariants_with<Check<InWorld<Entries>>...>();
}

}  // namespace

// Turns one entry into observations. Every entry is observed as it is; some make a further one.
class WorldJudge::Observer {
 public:
  Observer(WorldJudge& owner, const sim::World& world, const sim::Job& job)
      : owner_(owner), settings_(owner.variant_.settings()), world_(world), job_(job) {}

  template <typename Entry>
  void operator()(const Entry& entry) {
    const InWorld<Entry> seen{entry, world_, job_, settings_.analyzer.strategies.front()};
    judge.observe(seen);
    derive(seen);
  }

  Judge judge;

 private:
  template <typename Entry>
  void derive(const InWorld<Entry>& /*seen*/) {}

  void derive(const InWorld<sim::StepTaken>& /*seen*/) { ++owner_.steps; }

  void derive(const InWorld<sim::PolicySet>& seen) {
    if (owner_.level_ != CheckLevel::all) return;
    run_metamorphic_checks(*set_policy_case(parse_set_policy(seen.entry.request.statement)),
                           InvariantSet::all());
  }

  void derive(const InWorld<sim::RetentionDecided>& seen) {
    const RetentionRequest& run = seen.entry.request;
    if (owner_.level_ == CheckLevel::all) {
      return run_metamorphic_checks(*retention_case(run), retention_relations());
    }
    // In any other session, a session zone's clock changes would be taken for the policy's.
    if (owner_.level_ != CheckLevel::runs || !run.session_zone.is_always_utc()) return;
    const InvariantSet wanted{Invariant::dst_consistency};
    const CasePtr one = retention_case({run.now, run.policy, run.column, run.session_zone}, wanted);
    if (one->requests().size() > 1) run_metamorphic_checks(*one, wanted);
  }

  void derive(const InWorld<sim::RetentionConcluded>& seen) {
    judge.observe(RetentionOutcome{seen});
  }

  void derive(const InWorld<sim::CleanupAsked>& seen) {
    owner_.whole_run_.reset();
    if (owner_.level_ == CheckLevel::steps || !job_.is_undisturbed()) return;
    if (seen.storage().has_unreadable_files()) return;
    owner_.whole_run_ = {cleanup_of(world_, job_.table(), seen.entry.request)};
    if (owner_.level_ != CheckLevel::all) return;
    run_metamorphic_checks(*vacuum_case(owner_.whole_run_->request),
                           invariants_with<VacuumRelation>());
  }

  void derive(const InWorld<sim::SnapshotsExpiring>& seen) {
    const sim::SnapshotsExpiring& entry = seen.entry;
    judge.observe(
        ExpiryCommit{seen, believed_time(entry.plan.asked, world_), terms_of_run(entry.plan)});
    if (!owner_.whole_run_) return;
    VacuumReply& reply = owner_.whole_run_->reply;
    std::ranges::copy(entry.snapshots, std::back_inserter(reply.expired_snapshots));
    std::ranges::copy(entry.refs, std::back_inserter(reply.removed_refs));
  }

  void derive(const InWorld<sim::CommitLackedRoom>& /*seen*/) {
    if (owner_.whole_run_) owner_.whole_run_->request.out_of_quota = true;
  }

  void derive(const InWorld<sim::FileRemoved>& seen) {
    const sim::FileRemoved& entry = seen.entry;
    const bool is_orphan = entry.as == sim::FileRemoved::As::orphan;
    if (is_orphan) judge.observe(OrphanRemoval{seen, terms_of_run(*entry.plan)});
    if (!owner_.whole_run_) return;
    auto& [request, reply] = *owner_.whole_run_;
    const bool was_left_out =
        !std::ranges::binary_search(request.listing, entry.file.path, {}, &ListedFile::path) &&
        !seen.storage().has_spellings() && seen.table().file_at(entry.file.path);
    if (was_left_out) return;
    auto& deleted = is_orphan ? reply.orphans : reply.expired_files;
    (entry.moved ? reply.moved : deleted).push_back(entry.file.path);
  }

  void derive(const InWorld<sim::JobEnded>& seen) {
    std::optional<WholeRun>& run = owner_.whole_run_;
    if (!run) return;
    const std::string why{seen.entry.why};
    if (seen.entry.outcome == sim::Outcome::failed) run->reply.error = why;
    const Reply reply = seen.entry.outcome == sim::Outcome::refused ? Reply{Refused{why}}
                                                                    : Reply{std::move(run->reply)};
    VacuumInput input{std::move(run->request)};
    run.reset();
    input.intent = intent_of(input.request);
    judge_vacuum({input, reply, vacuum_settings(settings_)}, judge);
  }

  void derive(const InWorld<sim::PassBegan>& seen) {
    if (owner_.level_ != CheckLevel::all || !job_.is_undisturbed()) return;
    run_metamorphic_checks(
        *fleet_case(fleet_of(world_, seen.strategy.operation_type, seen.entry.filter)),
        invariants_with<Check<FleetSelection>, Check<FleetGrowth>>().with(
            {Invariant::eventually_maintained}));
  }

  // The table is judged by all of its rows as they are now, whichever of them the analyzer saw.
  void derive(const InWorld<sim::TableAnalyzed>& seen) {
    const Strategy* strategy = strategy_for(settings_.analyzer, job_.event().filter.operation_type);
    if (strategy == nullptr) return;
    const sim::Table& table = world_.tables[seen.entry.table];
    ScheduleRequest rows{.now = believed_time(job_.clock(world_), world_),
                         .properties = table.state->metadata.properties,
                         .history = table.optimizer->history};
    rows.operations.reserve(table.optimizer->operations.size());
    for (const sim::OperationRow& row : table.optimizer->operations) {
      rows.operations.push_back(row.operation);
    }
    judge.observe(ScheduleDecision{{rows, *strategy}, seen.entry.inserted});
  }

  // Puts a case to the variant, and keeps what it says about the wanted invariants. The others have
  // been judged by what happened in the world.
  void run_metamorphic_checks(const Case& one, const InvariantSet& wanted) {
    Judgement judgement = try_case(one, owner_.variant_).judgement;
    const InvariantSet unwanted = InvariantSet::all().without(wanted);
    judgement.checked = judgement.checked.without(unwanted);
    std::erase_if(judgement.violations,
                  [&](const Violation& violation) { return unwanted.has(violation.invariant); });
    owner_.adopt(std::move(judgement), world_, &job_);
  }

  [[nodiscard]] VacuumTerms terms_of_run(const sim::CleanupPlan& plan) const {
    const VacuumIntent intent = intent_of(plan.request);
    const Instant began = believed_time(plan.asked, world_);
    if (began == plan.request.now)
      return terms_of(plan.request, intent, vacuum_settings(settings_));
    VacuumRequest corrected = plan.request;
    corrected.now = began;
    return terms_of(corrected, intent, vacuum_settings(settings_));
  }

  WorldJudge& owner_;
  const Rules& settings_;
  const sim::World& world_;
  const sim::Job& job_;
};

InvariantSet world_invariants() {
  return invariants_with<Check<RetentionOutcome>, Check<SuccessiveRuns>, Check<ExpiryCommit>,
                         Check<OrphanRemoval>, Check<VacuumRun>, Check<RemovedFile>,
                         Check<ScheduleDecision>, Check<RecoveryEnded>>()
      .with(invariants_on_entries(std::type_identity<sim::Entry>{}));
}

void WorldJudge::record(const sim::World& world, const sim::Job& job, const sim::Entry& entry) {
  Observer observer{*this, world, job};
  std::visit(observer, entry);
  if (observer.judge.judgement.checked == InvariantSet{}) return;
  adopt(std::move(observer.judge.judgement), world, &job);
}

void WorldJudge::recovery_ended(const sim::World& world, Instant since) {
  Judge judge;
  judge.observe(RecoveryEnded{world, since, variant_.settings().analyzer.strategies.front()});
  adopt(std::move(judge.judgement), world, nullptr);
}

void WorldJudge::add_counts(const WorldJudge& other) {
  cases.add(other.cases);
  steps += other.steps;
  for (std::size_t index = 0; index < probes.size(); ++index) probes[index] += other.probes[index];
}

const Violation* WorldJudge::first_violation(Invariant invariant) const {
  const auto found = std::ranges::find(violations, invariant, &Violation::invariant);
  return found == violations.end() ? nullptr : &*found;
}

void WorldJudge::adopt(Judgement judgement, const sim::World& world, const sim::Job* job) {
  cases.add(judgement.checked);
  for (Violation& violation : judgement.violations) {
    // The gate's own worlds keep to every assumption but this one.
    if (violation.assumption == assumption::short_reads && level_ != CheckLevel::all) continue;
    if (violation.assumption.empty() && job != nullptr &&
        believed_time(job->clock(world), world) != job->clock(world).shown()) {
      violation.assumption = assumption::bounded_skew;
    }
    on_violation(world, violation);
    if (first_violation(violation.invariant) == nullptr) violations.push_back(std::move(violation));
  }
}

TracingJudge::TracingJudge(const sim::Scenario& scenario, const Variant& variant, CheckLevel level)
    : WorldJudge(variant, level), trace(scenario.zone) {
  narrates = true;
}

void TracingJudge::narrate(const sim::World& world, const sim::Line& line) {
  trace.add(world.now, line);
}

void TracingJudge::recovery_ended(const sim::World& world, Instant since) {
  narrate(world, {"world", "checks that every opted-in table has been maintained again"});
  WorldJudge::recovery_ended(world, since);
}

void TracingJudge::on_violation(const sim::World& world, const Violation& violation) {
  trace.mark(world.now, violation.invariant);
}

}  // namespace retsim
