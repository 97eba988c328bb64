#include "properties/generators/vacuum_case.hpp"

#include <algorithm>
#include <mutex>

#include "model/rules.hpp"
#include "properties/generators/unusual.hpp"
#include "reports/stories/vacuum.hpp"

namespace retsim {
namespace {

// Its requests are the run, and then the follow-ups.
class VacuumCase final : public Case {
 public:
  VacuumCase(VacuumInput input, InvariantSet compared)
      : input_(std::move(input)), compared_(compared) {}

  [[nodiscard]] std::vector<Request> requests() const override {
    std::vector<Request> requests{input_.request};
    for (const FollowUp& follow_up : follow_ups()) requests.emplace_back(follow_up.request);
    return requests;
  }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& settings) const override {
    const auto is_unsupported = [](const Reply& reply) {
      return std::holds_alternative<Unsupported>(reply);
    };
    if (is_unsupported(replies.front())) return {};
    const VacuumRun run{input_, replies.front(), vacuum_settings(settings)};
    Judge judge;
    judge_vacuum(run, judge);
    note_unusual(input_.request, judge);
    if (replies.size() > 1 && std::ranges::none_of(replies, is_unsupported)) {
      std::size_t next = 1;
      for (const auto& [invariant, relation, request] : follow_ups()) {
        relation.check(run, request, VacuumEffect{replies[next++]}, judge.on_behalf_of(invariant));
      }
    }
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    const VacuumRequest& request = input_.request;
    const TableMetadata& table = request.table;
    const std::size_t parts = table.snapshots.size() + table.refs.size() + table.properties.size() +
                              request.listing.size() + (request.runner == Runner::command ? 0 : 8) +
                              (table.location.empty() ? 100 : 0);
    Witness witness = witness_of(input_, replies.front(), violation, subject);
    witness.size = 100 * parts + witness.command.size() - subject.flag().size();
    return witness;
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    std::vector<CasePtr> cases;
    for (VacuumInput& input : simpler_inputs(input_)) {
      cases.push_back(vacuum_case(std::move(input), compared_));
    }
    return cases;
  }

 private:
  struct FollowUp {
    Invariant invariant;
    VacuumRelation relation;
    VacuumRequest request;
  };

  // They are made on demand, because shrinking makes many cases that it never runs.
  [[nodiscard]] const std::vector<FollowUp>& follow_ups() const {
    std::call_once(has_follow_ups_, [&] {
      for (const auto& [invariant, relation] : all_checks<VacuumRelation>()) {
        if (!compared_.has(invariant)) continue;
        if (auto request = relation.follow_up(input_)) {
          follow_ups_.push_back({invariant, relation, std::move(*request)});
        }
      }
    });
    return follow_ups_;
  }

  VacuumInput input_;
  InvariantSet compared_;
  mutable std::once_flag has_follow_ups_;
  mutable std::vector<FollowUp> follow_ups_;
};

}  // namespace

CasePtr vacuum_case(VacuumInput input, InvariantSet compared) {
  return std::make_shared<VacuumCase>(std::move(input), compared);
}

CasePtr vacuum_case(VacuumRequest request) {
  VacuumIntent intent = intent_of(request);
  return vacuum_case(VacuumInput{std::move(request), std::move(intent)});
}

VacuumSettings vacuum_settings(const Rules& rules) {
  return {.default_grace = rules.vacuum.default_grace,
          .spares_old_metadata = rules.vacuum.spares_old_metadata,
          .expiry_leaves_files = rules.vacuum.expiry_leaves_files,
          .removes_hidden_files = rules.vacuum.removes_hidden_files,
          .has_command = rules.vacuum.has_command};
}

}  // namespace retsim
