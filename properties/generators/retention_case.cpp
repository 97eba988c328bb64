#include "properties/generators/retention_case.hpp"

#include <array>

#include "model/retention/set_policy.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "reports/stories/retention.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

Civil local_date(const RetentionRequest& run) {
  return civil_of(run.policy.zone_or_utc().wall(run.now));
}

// How far the clocks jumped, if they did within `recently` before the run.
Duration recent_jump(const RetentionRequest& run, Duration recently) {
  const Zone zone = run.policy.zone_or_utc();
  return zone.offset_at(run.now) - zone.offset_at(run.now - recently);
}

constexpr std::array<InputProbe<RetentionRequest>, 8> rare_runs{{
    {"retention ran in a repeated hour",
     [](const auto& run) { return recent_jump(run, 1h) <= -1h; }},
    {"retention ran just after a skipped hour",
     [](const auto& run) { return recent_jump(run, 1h) >= 1h; }},
    {"retention ran after a change of under an hour",
     [](const auto& run) { return recent_jump(run, 24h) % 1h != 0s; }},
    {"retention ran after a skipped date",
     [](const auto& run) { return recent_jump(run, 72h) >= 24h; }},
    {"retention ran at a clock change after 2037",
     [](const auto& run) { return local_date(run).year > 2037 && recent_jump(run, 24h) != 0s; }},
    {"retention ran on a leap day",
     [](const auto& run) { return local_date(run).month == 2 && local_date(run).day == 29; }},
    {"retention stepped back by months from a 31st",
     [](const auto& run) {
       return run.policy.granularity == Unit::month && local_date(run).day == 31;
     }},
    {"retention reached back before year 1",
     [](const auto& run) {
       return run.policy.count >
              (run.now - start_of_year_1) / average_length(run.policy.granularity);
     }},
}};

// Of two witnesses to one cause, one that shows a row at stake says more than one that shows none.
Witness ranked(Witness witness, const RetentionRequest& run, const Violation& violation) {
  witness.size = complexity(run) + (violation.row ? 0 : 1000);
  return witness;
}

template <typename MakeCase>
std::vector<CasePtr> simpler_cases(const RetentionRequest& run, MakeCase make_case) {
  std::vector<CasePtr> cases;
  for (RetentionRequest& next : simpler_requests(run)) cases.push_back(make_case(std::move(next)));
  return cases;
}

// Its requests are the run, then the follow-ups, and then the run again on the table that it left.
class RetentionCase final : public Case {
 public:
  RetentionCase(RetentionRequest run, InvariantSet compared)
      : run_(std::move(run)), compared_(compared) {
    for (const auto& [invariant, relation] : all_checks<RetentionRelation>()) {
      if (!compared.has(invariant)) continue;
      for (RetentionRequest& request : relation.follow_ups(run_)) {
        follow_ups_.push_back({invariant, relation, std::move(request)});
      }
    }
  }

  [[nodiscard]] std::vector<Request> requests() const override {
    std::vector<Request> requests{run_};
    for (const FollowUp& follow_up : follow_ups_) requests.emplace_back(follow_up.request);
    return requests;
  }

  [[nodiscard]] std::vector<Request> second_round(std::span<const Reply> replies) const override {
    const auto* reply = std::get_if<RetentionReply>(&replies.front());
    if (reply == nullptr || !compared_.overlaps(invariants_with<Check<RepeatedRun>>())) return {};
    return {RetentionRun{run_, *reply}.afterwards()};
  }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& /*settings*/) const override {
    const auto reply_at = [&](std::size_t index) {
      return index < replies.size() ? std::get_if<RetentionReply>(&replies[index]) : nullptr;
    };
    if (reply_at(0) == nullptr) return {};
    const RetentionRun run{run_, *reply_at(0)};
    Judge judge;
    judge_retention(run, judge);
    std::size_t next = 1;
    for (const auto& [invariant, relation, request] : follow_ups_) {
      if (const RetentionReply* reply = reply_at(next++)) {
        relation.check(run, {request, *reply}, judge.on_behalf_of(invariant));
      }
    }
    if (const RetentionReply* reply = reply_at(next)) {
      judge.observe(RepeatedRun{run, {run.afterwards(), *reply}});
    }
    note_probes_reached(rare_runs, run_, judge);
    note_unusual(run_, judge);
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    return ranked(witness_of(run_, std::get<RetentionReply>(replies.front()), violation, subject),
                  run_, violation);
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    return simpler_cases(
        run_, [&](RetentionRequest next) { return retention_case(std::move(next), compared_); });
  }

  [[nodiscard]] std::optional<Place> place() const override {
    return Place{run_.policy.zone.value_or(run_.session_zone), run_.now};
  }

 private:
  struct FollowUp {
    Invariant invariant;
    RetentionRelation relation;
    RetentionRequest request;
  };

  RetentionRequest run_;
  InvariantSet compared_;
  std::vector<FollowUp> follow_ups_;
};

class UnzonedCase final : public Case {
 public:
  explicit UnzonedCase(RetentionRequest run) : run_(std::move(run)) {}

  [[nodiscard]] std::vector<Request> requests() const override { return {run_}; }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& /*settings*/) const override {
    Judge judge;
    if (const auto* reply = std::get_if<RetentionReply>(&replies.front())) {
      judge.observe(UnzonedRun{{run_, *reply}});
    }
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    Witness witness =
        witness_of(run_, std::get<RetentionReply>(replies.front()), violation, subject);
    witness.scenario.clear();  // A scenario is not held to the oldest rule, so it would pass.
    return ranked(std::move(witness), run_, violation);
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    return simpler_cases(run_, unzoned_case);
  }

 private:
  RetentionRequest run_;
};

class SetPolicyCase final : public Case {
 public:
  explicit SetPolicyCase(StoredRetention meant)
      : meant_(std::move(meant)),
        statement_{set_policy_text(meant_)},
        run_{some_noon, meant_.policy, column_of(meant_, ColumnKind::instant)} {}

  [[nodiscard]] std::vector<Request> requests() const override { return {statement_}; }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& /*settings*/) const override {
    Judge judge;
    const auto* reply = std::get_if<SetPolicyReply>(&replies.front());
    if (reply != nullptr && has_ordered_column(run_)) {
      judge.observe(PolicyStored{meant_, reply->policies});
    }
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    Witness witness =
        witness_of(statement_, std::get<SetPolicyReply>(replies.front()), run_, violation, subject);
    witness.size = complexity(run_);
    return witness;
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    std::vector<CasePtr> cases;
    for (const RetentionRequest& run : simpler_requests(run_)) {
      StoredRetention next{.policy = run.policy};
      if (run.column.kind == ColumnKind::label) next.labels = {"dt", run.column.pattern.text()};
      if (next != meant_) cases.push_back(set_policy_case(std::move(next)));
    }
    return cases;
  }

 private:
  // The time makes no difference to what is stored.
  static constexpr Instant some_noon{std::chrono::seconds{1'717'243'200}};

  StoredRetention meant_;
  SetPolicyRequest statement_;
  RetentionRequest run_;  // Under the policy that was meant.
};

}  // namespace

InvariantSet cutoff_invariants() {
  return invariants_with<Check<RetentionRun>, Check<SuccessiveRuns>>();
}

InvariantSet retention_relations() {
  return invariants_with<RetentionRelation, Check<RepeatedRun>>();
}

CasePtr retention_case(RetentionRequest request, InvariantSet compared) {
  return std::make_shared<RetentionCase>(std::move(request), compared);
}

CasePtr unzoned_case(RetentionRequest request) {
  return std::make_shared<UnzonedCase>(std::move(request));
}

CasePtr set_policy_case(StoredRetention meant) {
  return std::make_shared<SetPolicyCase>(std::move(meant));
}

std::vector<std::string_view> retention_probes() { return names_of_probes(rare_runs); }

}  // namespace retsim
