#include "connect/runner/against.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "connect/adapter/adapter.hpp"
#include "connect/runner/compare.hpp"
#include "connect/runner/declined.hpp"
#include "connect/runner/evidence.hpp"
#include "connect/runner/failures.hpp"
#include "connect/runner/refusals.hpp"
#include "connect/runner/zone_rules.hpp"
#include "properties/gate/case_counts.hpp"

namespace retsim {
namespace {

// What one source's cases showed.
struct Tally {
  Result result;
  std::uint64_t cases = 0;
  std::uint64_t declined = 0;
  std::uint64_t requests = 0;
  std::optional<std::uint64_t> first_failure;  // In requests, of all sources, sent until then.
};

Coverage coverage_of(const Source& source, const Tally& tally) {
  Coverage coverage{
      .invariants = source.invariants, .bounds = source.bounds, .brief = source.brief};
  coverage.totals = {{"cases", tally.cases}, {"requests", tally.requests}};
  if (tally.declined > 0) coverage.totals[declined_total] = tally.declined;
  if (tally.cases < source.count) {
    coverage.totals["cases left for lack of time"] = source.count - tally.cases;
  }
  if (tally.first_failure) {
    coverage.totals["requests in all until one failed"] = *tally.first_failure;
  }
  return coverage;
}

std::string question_text(const Request& request) {
  if (const auto* zone = std::get_if<ZoneRequest>(&request)) return in_quotes(zone->text);
  if (const auto* retention = std::get_if<RetentionRequest>(&request)) {
    return fmt::format("a count of {}, which it ought to refuse", retention->policy.count);
  }
  const auto& format = std::get<FormatRequest>(request);
  return fmt::format("{} at {} in {}", in_quotes(format.pattern.text()),
                     to_text(ColumnValue{format.at}), format.zone.id());
}

// A run that ended in an error puts nothing to the test but the invariant that wants work done.
void count_only_the_stall(const Request& request, Judgement& judgement) {
  // To its follow-ups, a retention run that stalled looks like one that chose to keep everything.
  std::erase_if(judgement.violations, [&](const Violation& violation) {
    return std::holds_alternative<RetentionRequest>(request) &&
           violation.invariant != Invariant::bounded_over_retention;
  });
  judgement.checked = {};
  for (const Violation& violation : judgement.violations)
    judgement.checked.add(violation.invariant);
}

class ExternalGate {
 public:
  ExternalGate(const SubjectInfo& info, const std::vector<Waiver>& waivers, Result& result)
      : subject_({std::shared_ptr<void>{}, info.subject}, Refusals::Outright::is_unsupported),
        zone_rules_(*info.subject, info.tzdata),
        failures_(waivers, zone_rules_),
        declined_(*info.subject, result),
        evidence_(subject_.settings()),
        result_(&result) {}

  void explore(Campaign& campaign) {
    std::set<std::string> operations;
    while (const std::optional<Batch> batch = campaign.next()) {
      operations.insert(batch->source->operation);
      run(*batch);
      campaign.allow_more(subject_.take_time_spent());
      if (!failures_.empty()) campaign.keep_time_to_shrink();
    }
    for (const std::string& operation : operations)
      declined_.check_that_it_still_answers(operation);
    failures_.shrink(campaign.end_of_shrinking());
  }

  void report(const std::vector<Source>& sources) {
    for (const Source& source : sources) {
      Tally& tally = tallies_[source.name];
      result_->coverage[source.name] = coverage_of(source, tally);
      // An adapter that refuses everything also refuses what it should, which proves nothing.
      if (evidence_.has_acted(source.operation)) merge(*result_, std::move(tally.result));
    }
    keep_selected(*result_);
    evidence_.withhold_unearned(*result_);
    report_unfinished_core(sources);
    failures_.report(*result_);
    zone_rules_.report(*result_);
    for (const Invariant invariant : unreported_stalls_.list()) {
      result_->gaps.insert(fmt::format(
          "It answered `error` where work was due, so those cases checked nothing. To see one, add "
          "{} to --only.",
          name_of(invariant)));
    }
    for (const auto& [operation, questions] : odd_answers_) {
      result_->notes.insert(fmt::format(
          "Its `{}` answers differ from the reference's, which breaks no invariant, for {}.",
          operation, join(questions, "; ")));
    }
  }

 private:
  void run(const Batch& batch) {
    std::vector<const Case*> cases;
    cases.reserve(batch.cases.size());
    for (const Drawn& drawn : batch.cases) cases.push_back(drawn.value.get());
    std::vector<Trial> trials = try_cases(cases, subject_);
    const bool has_declined_all = std::ranges::all_of(
        trials, [](const Trial& trial) { return is_unsupported(trial.replies[0]); });
    for (std::size_t index = 0; index < cases.size(); ++index) {
      record(*batch.source, std::make_shared<TriedCase>(TriedCase{batch.cases[index], &subject_,
                                                                  std::move(trials[index])}));
    }
    constexpr std::size_t too_many_for_chance = 8;
    if (has_declined_all && cases.size() >= too_many_for_chance) {
      declined_.check_that_it_still_answers(batch.source->operation);
    }
  }

  void record(const Source& source, const std::shared_ptr<TriedCase>& tried) {
    const std::vector<Request> requests = tried->drawn.value->requests();
    const std::vector<Reply>& replies = tried->trial.replies;
    Judgement& judgement = tried->trial.judgement;
    // Refusals leaves a retention reply that is an error only where it found a stall.
    const bool has_stalled =
        is_error(replies[0]) && (is_answer(replies[0]) || !judgement.violations.empty());
    Tally& tally = tallies_[source.name];
    ++tally.cases;
    if (has_stalled || is_unsupported(replies[0])) ++tally.declined;
    tally.requests += replies.size();
    requests_ += replies.size();
    declined_.note(requests[0], replies);
    if (source.invariants == InvariantSet{}) return compare_question(source, requests, replies[0]);

    evidence_.note(requests[0], replies[0]);
    if (has_stalled) count_only_the_stall(requests[0], judgement);
    std::erase_if(judgement.violations, [&](const Violation& violation) {
      if (result_->run.selected.has(violation.invariant)) return false;
      if (has_stalled) unreported_stalls_.add(violation.invariant);
      return true;
    });
    if (!failures_.add(tried)) return;
    if (!judgement.violations.empty() && !tally.first_failure) tally.first_failure = requests_;
    count(judgement, tally.result);
  }

  void compare_question(const Source& source, std::span<const Request> requests,
                        const Reply& reply) {
    if (!is_answer(reply) || reply == reference_.answer(requests[0])) return;
    if (zone_rules_.excuse_for(requests) == Excuse::plausible) return;
    odd_answers_[source.operation].push_back(question_text(requests[0]));
  }

  void report_unfinished_core(const std::vector<Source>& sources) {
    std::uint64_t core = 0;
    std::uint64_t done = 0;
    for (const Source& source : sources) {
      core += source.core;
      done += std::min(source.core, tallies_[source.name].cases);
    }
    if (done == core || is_interrupted()) return;
    result_->gaps.insert(
        fmt::format("Time ran out after {} of the {} that a verdict needs. Raise --time, or use "
                    "--shard.",
                    with_commas(done), count_of(core, "core case")));
  }

  Refusals subject_;
  Variant reference_;
  ZoneRuleCheck zone_rules_;
  Failures failures_;
  Declined declined_;
  Evidence evidence_;
  Result* result_;
  std::map<std::string, Tally> tallies_;
  std::map<std::string, std::vector<std::string>> odd_answers_;
  InvariantSet unreported_stalls_;  // Those that stalls broke, but that --only leaves out.
  std::uint64_t requests_ = 0;
};

// Iceberg's two procedures are another way to offer VACUUM, so only one that is missed is named.
void note_not_offered(const std::string& operation, const SubjectInfo& info, Result& result) {
  const auto is_call = [](const std::string& name) {
    return name == "expire" || name == "orphans";
  };
  if (is_call(operation) && std::ranges::none_of(info.operations, is_call)) return;
  result.not_checked[fmt::format("`{}`: the adapter does not offer it", operation)] = 0;
}

// For a whole run gaps_of() says as much. A shard could hope that another has the cases.
void require_sources_for_named(const std::vector<Source>& offered, Result& result) {
  if (result.run.may_skip_invariants || result.shard.count == 1) return;
  InvariantSet missing = result.run.selected;
  for (const Source& source : offered) missing = missing.without(source.invariants);
  for (const Invariant invariant : missing.list()) {
    result.gaps.insert(fmt::format("No op that it offers can check {}.", name_of(invariant)));
  }
}

// The cases about NULL go to an adapter that lists their extension.
bool is_within_extensions(const Source& source, const SubjectInfo& info) {
  const auto* adapter = dynamic_cast<const Adapter*>(info.subject);
  if (adapter == nullptr || source.count == 0) return false;
  const Request first = source.at(0).value->requests().at(0);
  const auto* retention = std::get_if<RetentionRequest>(&first);
  return retention != nullptr && retention->has_null_partition &&
         std::ranges::count(adapter->hello().extensions, "null_partition") > 0;
}

std::vector<Source> offered_sources(const SubjectInfo& info, const GateOptions& options,
                                    Result& result) {
  std::vector<Source> offered;
  std::vector<std::string> beyond;
  for (Source& source : sources_for(options)) {
    if (!source.in_protocol && !is_within_extensions(source, info)) {
      beyond.push_back(source.name);
    } else if (std::ranges::count(info.operations, source.operation) == 0) {
      note_not_offered(source.operation, info, result);
    } else {
      offered.push_back(std::move(source));
    }
  }
  const std::string races =
      "Races, crashes and years of maintenance: an adapter answers one decision at a time, so the "
      "simulator cannot interleave its steps";
  result.not_checked[races] = 0;
  if (!beyond.empty()) result.not_checked["Beyond the protocol: " + join(beyond, "; ")] = 0;
  require_sources_for_named(offered, result);
  return offered;
}

void note_tzdata(const SubjectInfo& info, Result& result) {
  if (info.tzdata == tzdata_version()) return;
  result.notes.insert(fmt::format(
      "The adapter's tzdata is {} and retsim's is {}. A failure is set aside only if the adapter "
      "is shown to have other rules for that zone at that time.",
      info.tzdata.empty() ? "not stated" : in_quotes(info.tzdata), tzdata_version()));
}

}  // namespace

void verify_external(const SubjectInfo& info, const GateOptions& options, TimeBudget budget,
                     const std::vector<Waiver>& waivers, Result& result) {
  note_tzdata(info, result);
  const std::vector<Source> sources = offered_sources(info, options, result);
  Campaign campaign{sources, budget, options.on_progress};
  ExternalGate gate{info, waivers, result};
  try {
    gate.explore(campaign);
  } catch (const SubjectFailure&) {
    gate.report(sources);
    throw;
  } catch (const WaitCancelled&) {
    gate.report(sources);
    throw;
  }
  gate.report(sources);
  if (campaign.was_cut_short() && campaign.has_dealt_core() && !is_interrupted()) {
    result.notes.insert(
        "The time allowed ended before the planned cases did, so only the most distinct were run. "
        "--time allows more.");
  }
}

void abandon(Result& result, const std::string& why) {
  for (const Finding& finding : result.findings) {
    result.notes.insert(fmt::format("Before the adapter failed, it broke {}: {}",
                                    name_of(finding.invariant), finding.witness.headline));
  }
  result.findings.clear();
  result.cases.clear();
  // Its first line is the cause, and its last only says where to read on.
  const std::vector<std::string_view> lines = split(why, '\n');
  std::string gap = "No verdict: " + std::string{lines.front()};
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    gap += " | " + printable(trim(lines[line]).substr(0, 300));
  }
  result.gaps = {gap};
}

}  // namespace retsim
