#include <fmt/format.h>

#include <algorithm>

#include "model/rules.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/invariants/judge/schedule.hpp"
#include "reports/stories/schedule.hpp"

namespace retsim {
namespace {

// Where each reply stands. One for each table follows.
enum Asked : std::uint8_t { as_given, reversed, enlarged, first_table };

constexpr int added_databases = 3;

FleetRequest reversed_rows(FleetRequest fleet) {
  std::ranges::reverse(fleet.tables);
  std::ranges::reverse(fleet.operations);
  std::ranges::reverse(fleet.history);
  return fleet;
}

FleetRequest with_more_databases(FleetRequest fleet) {
  for (int i = 0; i < added_databases; ++i)
    fleet.tables.push_back({fmt::format("added-{}", i), fmt::format("added{}", i), "added"});
  return fleet;
}

void add_plainer_operations(const FleetRequest& fleet, std::vector<FleetRequest>& into) {
  for (std::size_t i = 0; i < fleet.operations.size(); ++i) {
    Operation& recent = into.emplace_back(fleet).operations[i].row;
    recent = {{}, recent.status, fleet.now - std::chrono::minutes{1}};
    if (recent.status == OperationStatus::scheduling || recent.status == OperationStatus::scheduled)
      recent.status = OperationStatus::pending;

    const auto table =
        std::ranges::find(fleet.tables, fleet.operations[i].table_uuid, &FleetTable::uuid);
    if (table == fleet.tables.end()) continue;
    into.emplace_back(fleet).operations[i].database = table->database;
    into.emplace_back(fleet).operations[i].table = table->name;
  }
}

class FleetCase final : public Case {
 public:
  explicit FleetCase(FleetRequest fleet) : fleet_(std::move(fleet)) {}

  [[nodiscard]] std::vector<Request> requests() const override {
    std::vector<Request> requests{fleet_, reversed_rows(fleet_), with_more_databases(fleet_)};
    for (const FleetTable& table : fleet_.tables)
      requests.emplace_back(rows_of(fleet_, table, type_));
    return requests;
  }

  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& settings) const override {
    const Strategy* strategy = strategy_for(settings.analyzer, type_);
    const auto unsupported = [](const Reply& reply) {
      return std::holds_alternative<Unsupported>(reply);
    };
    if (strategy == nullptr || std::ranges::any_of(replies, unsupported)) return {};

    Judge judge;
    const std::vector<Selection> in_bulk = selections(replies[as_given]);
    for (std::size_t i = 0; i < fleet_.tables.size(); ++i) {
      const FleetTable& table = fleet_.tables[i];
      if (!is_in_scope(table)) continue;
      const TableStatus status{rows_of(fleet_, table, type_), *strategy};
      const bool inserted = std::ranges::count(in_bulk, table.uuid, &Selection::table_uuid) > 0;
      judge.observe(ScheduleDecision{status, inserted});
      // An insert that is wrong in itself replaces nothing.
      const auto* single = std::get_if<ScheduleReply>(&replies[first_table + i]);
      if (single != nullptr && single->schedule && !status.timed_out.empty() &&
          judge.judgement.violations.empty()) {
        judge.observe(Replacement{status, single->cancels, settings.analyzer.cancels_timed_out});
      }
    }
    compare_selections(replies, judge);
    const auto* small = std::get_if<FleetReply>(&replies[as_given]);
    const auto* large = std::get_if<FleetReply>(&replies[enlarged]);
    if (small != nullptr && large != nullptr) {
      judge.observe(FleetGrowth{small->queries, large->queries, added_databases});
    }
    return std::move(judge.judgement);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& /*subject*/) const override {
    Witness witness = witness_of(fleet_, type_, replies[as_given], violation);
    // Larger than any one-table witness, which has a command of its own.
    witness.size = 10'000 + witness.scenario.size();
    return witness;
  }

  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    std::vector<FleetRequest> fleets;
    add_each_without_one(fleet_, &FleetRequest::tables, fleets);
    add_each_without_one(fleet_, &FleetRequest::operations, fleets);
    add_each_without_one(fleet_, &FleetRequest::history, fleets);
    for (const auto part :
         {&Filter::operation_type, &Filter::database, &Filter::table, &Filter::uuid}) {
      if (fleet_.filter.*part) (fleets.emplace_back(fleet_).filter.*part).reset();
    }
    add_plainer_operations(fleet_, fleets);
    std::vector<CasePtr> cases;
    for (FleetRequest& fleet : fleets) {
      if (!fleet.tables.empty() && fleet != fleet_) cases.push_back(fleet_case(std::move(fleet)));
    }
    return cases;
  }

 private:
  // Whether the pass has to consider the table at all.
  [[nodiscard]] bool is_in_scope(const FleetTable& table) const {
    const Filter& filter = fleet_.filter;
    return !table.uuid.empty() && filter.operation_type.value_or(type_) == type_ &&
           filter.database.value_or(table.database) == table.database &&
           filter.table.value_or(table.name) == table.name &&
           filter.uuid.value_or(table.uuid) == table.uuid;
  }

  [[nodiscard]] std::vector<Selection> selections(const Reply& reply) const {
    const auto* answer = std::get_if<FleetReply>(&reply);
    if (answer == nullptr) return {};
    std::vector<Selection> found = answer->scheduled;
    std::erase_if(found, [&](const Selection& one) { return one.operation_type != type_; });
    return found;
  }

  void compare_selections(std::span<const Reply> replies, Judge& judge) const {
    std::vector<Selection> singly;
    for (std::size_t i = 0; i < fleet_.tables.size(); ++i) {
      const Reply& reply = replies[first_table + i];
      if (std::holds_alternative<Refused>(reply)) return;  // There is nothing to compare with.
      if (is_in_scope(fleet_.tables[i]) && scheduled_by(reply).value_or(false)) {
        singly.push_back({type_, fleet_.tables[i].uuid});
      }
    }
    std::ranges::sort(singly);
    for (const Asked asked : {as_given, reversed, enlarged}) {
      judge.observe(FleetSelection{fleet_, selections(replies[asked]), singly, asked == reversed});
    }
  }

  FleetRequest fleet_;
  std::string type_ = orphan_files_deletion().operation_type;
};

}  // namespace

CasePtr fleet_case(FleetRequest request) { return std::make_shared<FleetCase>(std::move(request)); }

}  // namespace retsim
