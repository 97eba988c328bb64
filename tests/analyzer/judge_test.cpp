// The analyzer's properties must catch analyzers that they have never seen, and pass right ones.

#include <algorithm>

#include "model/variant.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/gate/trial.hpp"
#include "tests/support/catch.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using enum Invariant;
using enum OperationStatus;

// An analyzer written apart from the model, with one named change.
class OtherAnalyzer final : public Subject {
 public:
  explicit OtherAnalyzer(std::string_view change) : change_(change) {}

  std::vector<Reply> ask(std::span<const Request> requests) const override {
    std::vector<Reply> replies;
    for (const Request& request : requests)
      replies.emplace_back(ScheduleReply{schedules(std::get<ScheduleRequest>(request))});
    return replies;
  }
  [[nodiscard]] std::string flag() const override { return "--against other"; }
  [[nodiscard]] const Rules& settings() const override { return settings_; }

 private:
  [[nodiscard]] bool is(std::string_view change) const { return change_ == change; }

  [[nodiscard]] bool passed(Duration age, Duration limit, const std::string& name) const {
    if (is(name + " inclusive")) return age >= limit;
    if (is(name + " doubled")) return age > 2 * limit;
    if (is(name + " never")) return false;
    if (is("half an hour late")) return age > limit + 30min;
    if (is("whole seconds")) return std::chrono::floor<std::chrono::seconds>(age) > limit;
    return (is("future has passed") ? std::chrono::abs(age) : age) > limit;
  }

  [[nodiscard]] bool opted_in(const TableProperties& properties) const {
    const std::string_view key = "maintenance.optimizer.ofd.enabled";
    if (is("opted in by default") && !properties.contains(key)) return true;
    return std::ranges::any_of(properties, [&](const auto& property) {
      if (is("key is a prefix") ? !property.first.starts_with(key) : property.first != key)
        return false;
      return property.second == "true" || (is("any case") && property.second == "TRUE") ||
             (is("trimmed") && property.second == " true") ||
             (is("any value but false") && property.second != "false");
    });
  }

  [[nodiscard]] bool blocks(const Operation& operation, const ScheduleRequest& table) const {
    const auto is_own = [&](const HistoryRow& row) {
      if (is("any result finishes")) return true;
      if (row.id && operation.id && !is("ids ignored")) return row.id == operation.id;
      if (is("only ids finish")) return false;
      return row.at >= operation.created_at + (is("result must be later") ? 1us : 0us);
    };
    if (operation.status == canceled) return is("cancelled blocks");
    if (operation.status == pending && is("pending always blocks")) return true;
    if (std::ranges::any_of(table.history, is_own)) return false;
    if (operation.status == pending)
      return !is("pending times out") || table.now - operation.created_at <= 6h;
    if (operation.status == scheduling && is("scheduling ignored")) return false;
    if (!operation.scheduled_at && !is("no claim time means creation"))
      return is("no claim time blocks");
    const Instant start = is("timeout from creation")
                              ? operation.created_at
                              : operation.scheduled_at.value_or(operation.created_at);
    return !passed(table.now - start, 6h, "timeout");
  }

  [[nodiscard]] std::vector<HistoryRow> newest_first(std::vector<HistoryRow> history) const {
    if (is("history unsorted")) return history;
    std::ranges::stable_sort(history, std::greater{}, [&](const HistoryRow& row) {
      const bool wins_tie = (row.status == ResultStatus::success) != is("failure wins a tie");
      return std::pair{row.at, wins_tie && !is("first row wins a tie")};
    });
    return history;
  }

  [[nodiscard]] bool schedules(const ScheduleRequest& table) const {
    if (!opted_in(table.properties)) return false;
    for (const Operation& operation : table.operations) {
      if (blocks(operation, table)) return false;
      if (is("first operation only")) break;
    }
    const std::vector<HistoryRow> history = newest_first(table.history);
    if (history.empty()) return !is("needs history");
    const Duration age = table.now - history[0].at;
    if (history[0].status == ResultStatus::success) return passed(age, 24h, "success wait");
    const auto run = is("all failures count")
                         ? std::ranges::count(history, ResultStatus::failed, &HistoryRow::status)
                         : std::ranges::find(history, ResultStatus::success, &HistoryRow::status) -
                               history.begin();
    const int strikes = is("four strikes") ? 4 : is("six strikes") ? 6 : 5;
    if (run < strikes || (is("exactly five strikes") && run > 5))
      return passed(age, 1h, "failure wait");
    return passed(is("breaker from fifth failure") ? table.now - history[4].at : age, 24h,
                  "breaker");
  }

  std::string_view change_;
  Rules settings_;
};

// Fewer than quick effort draws.
std::vector<CasePtr> cases_of(const Property& property) {
  std::vector<CasePtr> cases;
  cases.reserve(property.quick_cases / 2);
  for (std::uint64_t i = 0; i < property.quick_cases / 2; ++i)
    cases.push_back(draw(property, 7, i).value);
  return cases;
}

const std::vector<CasePtr>& schedule_cases() {
  static const std::vector<CasePtr> cases = cases_of(analyzer_properties().front());
  return cases;
}

bool breaks(const Subject& subject, Invariant invariant, const std::vector<CasePtr>& cases) {
  return std::ranges::any_of(cases, [&](const CasePtr& one) {
    return try_case(*one, subject).broke(invariant) != nullptr;
  });
}

TEST_CASE("an analyzer that is right, or only a little late, passes") {
  for (const auto change : {"none", "half an hour late", "whole seconds", "pending always blocks",
                            "no claim time means creation", "breaker inclusive"}) {
    INFO(change);
    const OtherAnalyzer analyzer{change};
    CHECK(std::ranges::all_of(schedule_cases(), [&](const CasePtr& one) {
      return try_case(*one, analyzer).judgement.violations.empty();
    }));
  }
}

TEST_CASE("each planted bug breaks the invariant that it should") {
  const std::vector<std::pair<Invariant, std::vector<std::string_view>>> bugs{
      {one_live_operation,
       {"timeout inclusive", "timeout from creation", "ids ignored", "any result finishes",
        "pending times out", "scheduling ignored", "first operation only"}},
      {cadence_respected,
       {"success wait inclusive", "failure wait inclusive", "future has passed",
        "opted in by default", "key is a prefix", "any case", "trimmed", "any value but false",
        "failure wins a tie", "six strikes", "exactly five strikes", "breaker from fifth failure"}},
      {eventually_maintained,
       {"success wait doubled", "failure wait doubled", "timeout doubled", "timeout never",
        "breaker doubled", "breaker never", "four strikes", "all failures count", "needs history",
        "cancelled blocks", "no claim time blocks", "only ids finish", "result must be later"}},
      {bulk_equals_single, {"history unsorted", "first row wins a tie", "first operation only"}}};
  for (const auto& [invariant, changes] : bugs) {
    for (const std::string_view change : changes) {
      INFO(change);
      CHECK(breaks(OtherAnalyzer{change}, invariant, schedule_cases()));
    }
  }
}

TEST_CASE("a variant must cancel what it replaces, and count a lost attempt") {
  struct Altered final : Subject {
    Rules rules;
    Rules claimed;
    [[nodiscard]] std::vector<Reply> ask(std::span<const Request> requests) const override {
      std::vector<Reply> replies;
      for (const Request& request : requests) {
        const auto* fleet = std::get_if<FleetRequest>(&request);
        replies.push_back(fleet != nullptr
                              ? Reply{decide(rules.analyzer, *fleet)}
                              : decide(rules.analyzer, std::get<ScheduleRequest>(request)));
      }
      return replies;
    }
    [[nodiscard]] std::string flag() const override { return ""; }
    [[nodiscard]] const Rules& settings() const override { return claimed; }
  };
  Property fleets = analyzer_properties().back();
  fleets.quick_cases *= 4;
  const std::vector<CasePtr> cases = cases_of(fleets);

  Altered never_cancels;
  never_cancels.rules.analyzer.cancels_timed_out = false;
  CHECK(breaks(never_cancels, one_live_operation, cases));
  Altered forgets_attempts;
  forgets_attempts.rules.analyzer.breaker_end = [](const Strategy& strategy,
                                                   const TableFacts& table) {
    return std::optional{table.latest.value().at + strategy.breaker_wait};
  };
  CHECK(breaks(forgets_attempts, cadence_respected, cases));
}

TEST_CASE("each quirk that needs no race is caught, and no setting is") {
  std::vector<CasePtr> cases = cases_of(analyzer_properties().back());
  for (const Quirk& quirk : analyzer_catalogue().quirks) {
    INFO(quirk.name);
    if (!quirk.needs_world)
      CHECK(breaks(Variant{quirk.name}, invariant_named(quirk.invariant), cases));
  }
  cases.insert(cases.end(), schedule_cases().begin(), schedule_cases().end());
  for (const Setting& setting : analyzer_catalogue().settings) {
    INFO(setting.name);
    const Variant variant{setting.name};
    CHECK(std::ranges::all_of(cases, [&](const CasePtr& one) {
      return try_case(*one, variant).judgement.violations.empty();
    }));
  }
}

}  // namespace
}  // namespace retsim
