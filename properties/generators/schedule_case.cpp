#include <algorithm>

#include "model/rules.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/invariants/judge/schedule.hpp"
#include "reports/stories/schedule.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// Ages that read well, the plainest first.
constexpr std::array<Duration, 10> plain_ages{1min, 25h, 8760h, 8h, 2h, 48h, 1h, 6h, 16h, 24h};

std::size_t plainness(Duration age) {
  return std::ranges::find(plain_ages, age) - plain_ages.begin();
}

template <typename AnyRequest, typename Visit>
void for_each_time(AnyRequest& request, Visit visit) {
  for (auto& operation : request.operations) {
    visit(operation.created_at);
    if (operation.scheduled_at) visit(*operation.scheduled_at);
  }
  for (auto& row : request.history) visit(row.at);
}

// Whether no operation is claimed before it is created, or has its result before it is claimed.
bool is_causal(const ScheduleRequest& request) {
  return std::ranges::none_of(request.operations, [&](const Operation& operation) {
    const Instant started = operation.scheduled_at.value_or(operation.created_at);
    return started < operation.created_at ||
           std::ranges::any_of(
               request.history,
               [&](const HistoryRow& row) {
                 return row.id == operation.id && row.at < started &&
                        (row.id || row.at >= operation.created_at);
               });
  });
}

void add_plainer_times(const ScheduleRequest& request, std::vector<ScheduleRequest>& into) {
  for_each_time(request, [&](Instant old) {
    for (std::size_t i = 0; i < plainness(request.now - old); ++i) {
      ScheduleRequest moved = request;
      for_each_time(moved, [&](Instant& at) { at = at == old ? request.now - plain_ages[i] : at; });
      into.push_back(std::move(moved));
    }
  });
}

void add_plainer_rows(const ScheduleRequest& request, std::vector<ScheduleRequest>& into) {
  ScheduleRequest& without_ids = into.emplace_back(request);
  for (Operation& operation : without_ids.operations) operation.id.reset();
  for (HistoryRow& row : without_ids.history) row.id.reset();
  for (const auto& property : request.properties)
    into.emplace_back(request).properties.erase(property.first);
  for (std::size_t i = 0; i < request.operations.size(); ++i) {
    const Operation& old = request.operations[i];
    if (old.status == OperationStatus::canceled) {
      into.emplace_back(request).operations[i].scheduled_at.reset();
      continue;
    }
    into.emplace_back(request).operations[i] = {old.id, OperationStatus::pending, old.created_at};
    if (!old.scheduled_at) continue;
    into.emplace_back(request).operations[i].created_at = *old.scheduled_at;
    into.emplace_back(request).operations[i].scheduled_at = old.created_at;
  }
  if (request.history.size() == 1)
    into.emplace_back(request).history[0].status = ResultStatus::success;
  for (std::size_t i = 1; i < request.history.size(); ++i) {
    if (!request.history[i].id)
      into.emplace_back(request).history[i].at = request.history.front().at;
  }
}

class ScheduleCase final : public Case {
 public:
  explicit ScheduleCase(ScheduleRequest request) : request_(std::move(request)) {}

  [[nodiscard]] std::vector<Request> requests() const override {
    ScheduleRequest reversed = request_;
    std::ranges::reverse(reversed.operations);
    std::ranges::reverse(reversed.history);
    if (reversed == request_) return {request_};
    return {request_, std::move(reversed)};
  }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& settings) const override {
    const Strategy* strategy = strategy_for(settings.analyzer, request_.operation_type);
    const std::optional<bool> forwards = scheduled_by(replies.front());
    if (strategy == nullptr || !forwards) return {};
    const std::optional<bool> backwards = scheduled_by(replies.back());

    const TableStatus table{request_, *strategy};
    Judge judge;
    for (const std::string_view probe : table.probes) judge.probe(probe);
    judge.observe(ScheduleDecision{table, *forwards});
    note_unusual(request_, judge);
    if (!backwards) return std::move(judge.judgement);
    if (forwards != backwards) {
      judge.observe(ScheduleDecision{table, *backwards});
      for (Violation& violation : judge.judgement.violations) {
        violation.what += " That depends on the order of the rows.";
      }
    }
    if (replies.size() > 1) judge.observe(ReorderedRows{*forwards, *backwards});
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    Witness witness = witness_of(request_, replies.front(), replies.back(), violation, subject);
    witness.size = witness.command.size() - subject.flag().size();
    return witness;
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    std::vector<ScheduleRequest> requests;
    add_each_without_one(request_, &ScheduleRequest::operations, requests);
    add_each_without_one(request_, &ScheduleRequest::history, requests);
    add_plainer_rows(request_, requests);
    add_plainer_times(request_, requests);
    std::vector<CasePtr> cases;
    for (ScheduleRequest& request : requests) {
      if (request != request_ && (is_causal(request) || !is_causal(request_)))
        cases.push_back(schedule_case(std::move(request)));
    }
    return cases;
  }

 private:
  ScheduleRequest request_;
};

}  // namespace

CasePtr schedule_case(ScheduleRequest request) {
  return std::make_shared<ScheduleCase>(std::move(request));
}

std::optional<bool> scheduled_by(const Reply& reply) {
  if (std::holds_alternative<Refused>(reply)) return false;
  const auto* answer = std::get_if<ScheduleReply>(&reply);
  return answer == nullptr ? std::nullopt : std::optional{answer->schedule};
}

}  // namespace retsim
