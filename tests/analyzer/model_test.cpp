#include <algorithm>
#include <unordered_map>

#include "analyze/loop/benchmark_fleet.hpp"
#include "analyze/loop/bulk.hpp"
#include "analyze/loop/memory_source.hpp"
#include "base/short_text.hpp"
#include "cli/flags/schedule.hpp"
#include "model/variant.hpp"
#include "reports/stories/commands.hpp"
#include "tests/support/catch.hpp"

namespace retsim {

Strategy compaction();

namespace {

using namespace std::chrono_literals;
using Rows = std::vector<std::string_view>;

constexpr Instant now = BenchmarkFleet::now;
constexpr const char* orphans = "ORPHAN_FILES_DELETION";

TableProperties opted_in() { return {{"maintenance.optimizer.ofd.enabled", "true"}}; }

ScheduleRequest table(const Rows& operations, const Rows& history = {}) {
  ScheduleRequest request{.now = now, .properties = opted_in()};
  for (const auto text : operations)
    request.operations.push_back(cli::parse_operation(text, {now}));
  for (const auto text : history) {
    for (const HistoryRow& row : cli::parse_results(text, {now})) request.history.push_back(row);
  }
  return request;
}

bool schedules_in(std::string_view variant, const Rows& operations, const Rows& history = {}) {
  return decide(Variant{variant}.rules().analyzer, table(operations, history)).schedule;
}

bool schedules(const Rows& operations, const Rows& history = {}) {
  return schedules_in("reference", operations, history);
}

std::vector<Selection> one_at_a_time(const AnalyzerRules& rules, const FleetRequest& fleet) {
  std::vector<Selection> selected;
  for (const Strategy& strategy : rules.strategies) {
    for (const FleetTable& one : fleet.tables) {
      if (decide(rules, rows_of(fleet, one, strategy.operation_type)).schedule)
        selected.push_back({strategy.operation_type, one.uuid});
    }
  }
  std::ranges::sort(selected);
  return selected;
}

TEST_CASE("a wait or timeout passes one microsecond after its length") {
  CHECK(schedules({}));
  CHECK_FALSE(schedules({}, {"SUCCESS,24h"}));
  CHECK(schedules({}, {"SUCCESS,24h1us"}));
  CHECK_FALSE(schedules({}, {"FAILED,1h"}));
  CHECK(schedules({}, {"FAILED,1h1us"}));
  CHECK_FALSE(schedules({}, {"SUCCESS,-48h"}));
  CHECK_FALSE(schedules({"SCHEDULING,9d,scheduled=6h"}));
  CHECK(schedules({"SCHEDULING,9d,scheduled=6h1us"}));
  CHECK_FALSE(schedules({"PENDING,365d"}));
  CHECK_FALSE(schedules_in("openhouse-merged", {}, {"SUCCESS,16h"}));
  CHECK(schedules_in("openhouse-merged", {}, {"SUCCESS,16h1us"}));
}

TEST_CASE("an operation is finished only by its own result") {
  CHECK(schedules({"SCHEDULED,3h,id=a"}, {"FAILED,2h,id=a"}));
  CHECK_FALSE(schedules({"SCHEDULED,3h,id=a"}, {"FAILED,2h,id=b"}));
  CHECK(schedules({"SCHEDULED,2h"}, {"FAILED,2h"}));
  CHECK_FALSE(schedules({"SCHEDULED,2h"}, {"FAILED,2h1us"}));
}

TEST_CASE("an open breaker lets one attempt through each day") {
  CHECK(schedules({}, {"FAILED,2h,times=4"}));
  CHECK_FALSE(schedules({}, {"FAILED,24h,times=5"}));
  CHECK(schedules({}, {"FAILED,24h1us,times=5"}));
  CHECK_FALSE(schedules({"SCHEDULED,7h"}, {"FAILED,32h,times=5"}));
  CHECK(schedules({"SCHEDULED,25h"}, {"FAILED,50h,times=5"}));
  CHECK(schedules({}, {"FAILED,2h,times=4", "SUCCESS,3h", "FAILED,3h,times=5"}));
  CHECK_FALSE(schedules({}, {"FAILED,2h", "SUCCESS,2h"}));
}

TEST_CASE("a breaker may open at the first failure, or never") {
  AnalyzerRules rules;
  rules.strategies.front().strikes = 1;
  CHECK_FALSE(decide(rules, table({}, {"FAILED,2h"})).schedule);
  rules.strategies.front().strikes = 0;
  CHECK(decide(rules, table({}, {"FAILED,2h"})).schedule);
  CHECK(decide(rules, table({})).schedule);
}

TEST_CASE("a latest result of unknown status imposes no wait") {
  CHECK(schedules({}, {"SUCCESS,2h", "UNKNOWN,60s"}));
}

TEST_CASE("each defect's witness separates its revision from the reference") {
  struct Witness {
    std::string_view variant;
    Rows operations;
    Rows history;
    bool upstream_schedules;
  };
  for (const Witness& witness : std::vector<Witness>{
           {"openhouse", {"SCHEDULED,1m"}, {"SUCCESS,25h"}, true},
           {"openhouse", {"SCHEDULING,365d"}, {}, false},
           {"openhouse-merged", {"SCHEDULING,365d"}, {}, false},
           {"openhouse", {}, {"FAILED,365d,times=5"}, false},
           {"openhouse-merged", {"SCHEDULED,365d,id=a"}, {"SUCCESS,364d,id=a"}, false},
           {"openhouse-merged", {"SCHEDULED,7h"}, {}, false},
           {"openhouse", {"PENDING,2h", "CANCELED,1h"}, {}, true},
           {"openhouse-merged", {"PENDING,2h", "CANCELED,1h"}, {}, true},
           {"openhouse", {"CANCELED,1h"}, {"SUCCESS,1m"}, true}}) {
    INFO(explain_command(table(witness.operations, witness.history), witness.variant));
    CHECK(schedules_in(witness.variant, witness.operations, witness.history) ==
          witness.upstream_schedules);
    CHECK(schedules(witness.operations, witness.history) != witness.upstream_schedules);
  }
}

TEST_CASE("a stranded operation is replaced exactly once by hourly passes") {
  const AnalyzerRules rules;
  for (const auto stranded : {"SCHEDULED,0", "SCHEDULING,0"}) {
    ScheduleRequest rows = table({stranded});
    std::vector<Instant> inserted;
    for (; rows.now < now + 48h; rows.now += 1h) {
      const ScheduleReply done = insert(rules, rows, decide(rules, rows));
      if (!done.schedule) continue;
      CHECK(done.cancels == rows.operations);
      rows.operations[0].status = OperationStatus::canceled;
      rows.operations.push_back({.created_at = rows.now});
      inserted.push_back(rows.now);
    }
    CHECK(inserted == std::vector{now + 7h});
  }
}

TEST_CASE("the reference's insert loses a race, and upstream's does not notice one") {
  const ScheduleReply planned = decide(AnalyzerRules{}, table({}));
  for (const ScheduleRequest& later : {table({"PENDING,0"}), table({}, {"SUCCESS,0"})}) {
    CHECK_FALSE(insert(AnalyzerRules{}, later, planned).schedule);
    CHECK(insert(Variant{"openhouse"}.rules().analyzer, later, planned).schedule);
  }
}

TEST_CASE("a second strategy has its own opt-in, cadence, breaker and queries") {
  AnalyzerRules rules;
  rules.strategies.push_back(compaction());
  const std::string type = compaction().operation_type;
  TableProperties both = opted_in();
  both[compaction().opt_in_property] = "true";
  FleetRequest fleet{.now = now,
                     .tables = {{"a", "db", "orphans_only", opted_in()},
                                {"b", "db", "compacted", both},
                                {"c", "db", "broken", both},
                                {"d", "db", "due", both}}};
  fleet.history.push_back({"b", type, {{}, ResultStatus::success, now - 48h}});
  fleet.history.resize(4, {"c", type, {{}, ResultStatus::failed, now - 30h}});
  fleet.operations.push_back({"d", "db", "due", orphans, {.created_at = now}});

  const FleetReply reply = decide(rules, fleet);
  CHECK(reply.scheduled ==
        std::vector<Selection>{{type, "d"}, {orphans, "a"}, {orphans, "b"}, {orphans, "c"}});
  CHECK(reply.scheduled == one_at_a_time(rules, fleet));
  CHECK(reply.queries == 6);
  fleet.filter.operation_type = type;
  CHECK(decide(rules, fleet).scheduled == std::vector<Selection>{{type, "d"}});
}

TEST_CASE("threads that fold into the same few tables agree with the one-table rule") {
  const BenchmarkFleet shape{.tables = 60, .databases = 3, .results_per_table = 400};
  FleetRequest fleet = shape.in_memory();
  // Mostly failures, so that runs of them are contended, and some results for the operations.
  for (std::size_t i = 0; i < fleet.history.size(); ++i)
    fleet.history[i].row.status = i % 7 == 0 ? ResultStatus::success : ResultStatus::failed;
  for (std::size_t i = 0; i < fleet.operations.size(); i += 2) {
    const FleetOperation& operation = fleet.operations[i];
    fleet.history.push_back({operation.table_uuid, orphans, {operation.row.id, {}, now - 99h}});
  }
  fleet.now += 90min;
  for (const auto name : {"reference", "openhouse", "openhouse-merged"}) {
    const AnalyzerRules rules = Variant{name}.rules().analyzer;
    const std::vector<Selection> expected = one_at_a_time(rules, fleet);
    REQUIRE(expected.size() > 5);
    CHECK(decide(rules, fleet).scheduled == expected);
  }
}

TEST_CASE("ids are joined by their exact text, at any length") {
  FleetRequest fleet{.now = now};
  std::vector<Selection> expected;
  for (std::size_t size = 1; size <= 80; ++size) {
    for (const char last : {'a', 'A'})
      fleet.tables.push_back({std::string(size - 1, '0') + last, "db", "t", opted_in()});
    fleet.history.push_back({fleet.tables.back().uuid, orphans, {.at = now}});
    expected.push_back({orphans, std::string(size - 1, '0') + 'a'});
  }
  fleet.tables.push_back({"", "db", "no_uuid", opted_in()});
  std::ranges::sort(expected);
  CHECK(decide(AnalyzerRules{}, fleet).scheduled == expected);

  fleet.tables.push_back(fleet.tables.front());
  CHECK(test::contains(test::error_of([&] { decide(AnalyzerRules{}, fleet); }), "primary key"));
}

TEST_CASE("a result does not finish an operation whose id only hashes as its own does") {
  std::unordered_map<std::uint32_t, std::string> seen;
  std::string id = "0";
  const auto short_hash = [&] { return static_cast<std::uint32_t>(hash_of_id(id)); };
  while (seen.emplace(short_hash(), id).second) id = std::to_string(seen.size());

  FleetRequest fleet{.now = now, .tables = {{"a", "db", "t", opted_in()}}};
  fleet.operations.push_back({"a", "db", "t", orphans, {.id = id, .created_at = now - 99h}});
  fleet.history.push_back(
      {"a", orphans, {seen.at(short_hash()), ResultStatus::success, now - 48h}});
  CHECK(decide(AnalyzerRules{}, fleet).scheduled.empty());
  fleet.history.back().row.id = id;
  CHECK(decide(AnalyzerRules{}, fleet).scheduled == std::vector<Selection>{{orphans, "a"}});
}

TEST_CASE("same_text notices a difference at any place") {
  for (std::size_t size = 0; size <= 40; ++size) {
    const std::string text(size, 'x');
    CHECK(same_text(text, std::string(size, 'x')));
    CHECK_FALSE(same_text(text, text + 'x'));
    for (std::size_t at = 0; at < size; ++at)
      CHECK_FALSE(same_text(text, std::string{text}.replace(at, 1, "y")));
  }
}

TEST_CASE("the merged revision's queries and rows grow with databases times tables") {
  const AnalyzerRules merged = Variant{"openhouse-merged"}.rules().analyzer;
  for (const std::uint64_t databases : {10, 20}) {
    const FleetRequest fleet = BenchmarkFleet{20 * databases, databases}.in_memory();
    MemorySource source{fleet};
    const Analysis linear = analyze(merged, source, {}, now);
    const FleetReply modelled = decide(merged, fleet);
    CHECK(linear.queries == 3);
    CHECK(modelled.queries == 1 + 3 * databases);
    CHECK(modelled.rows == databases * linear.rows);
    CHECK(modelled.scheduled.size() == linear.outcomes[0].scheduled.size());
  }
}

}  // namespace
}  // namespace retsim
