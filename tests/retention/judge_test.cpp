#include <set>

#include "model/variant.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/invariants/judge/promise.hpp"
#include "properties/retention/sweep.hpp"
#include "reports/stories/explanation.hpp"
#include "tests/retention/requests.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;
using namespace std::chrono_literals;

namespace {

using Names = std::set<std::string_view>;

Names broken(const Judgement& judgement) {
  Names names;
  for (const Violation& violation : judgement.violations)
    names.insert(name_of(violation.invariant));
  return names;
}

Names judge(const RetentionRequest& request, const RetentionReply& reply) {
  const std::vector<Reply> replies{reply};
  return broken(retention_case(request, {})->judge(replies, Rules{}));
}

Names judge_cutoff(const RetentionRequest& request, const ColumnValue& cutoff) {
  return judge(request, {.delete_before = cutoff, .backup_before = cutoff});
}

const Names early{"never-delete-early"};
const Names late{"bounded-over-retention"};

}  // namespace

TEST_CASE("the judge allows the right cutoff and one period more, and nothing else") {
  const RetentionRequest days =
      run("2024-02-01T02:00Z", "America/Los_Angeles", "30d", "yyyy-MM-dd");
  CHECK(judge_cutoff(days, "2024-01-02") == early);
  CHECK(judge_cutoff(days, "2024-01-01").empty());
  CHECK(judge_cutoff(days, "2023-12-31").empty());
  CHECK(judge_cutoff(days, "2023-12-30") == late);
  // A cutoff is only text: one that is no label still divides the labels in two.
  CHECK(judge_cutoff(days, "2024").empty());
  CHECK(judge_cutoff(days, "2024-01-01 ") == early);
  CHECK(judge_cutoff(days, "") == late);
  CHECK(judge(days, {}) == late);

  const RetentionRequest hours = run("2024-06-01T12:00Z", "Asia/Kolkata", "1h", "instant");
  CHECK(judge_cutoff(hours, parse_instant("2024-06-01T11:00Z")) == early);
  CHECK(judge_cutoff(hours, parse_instant("2024-06-01T10:30Z")) == Names{"whole-partitions"});
  CHECK(judge_cutoff(hours, parse_instant("2024-06-01T09:00Z")).empty());
  CHECK(judge_cutoff(hours, parse_instant("2024-06-01T08:00Z")) == late);
}

TEST_CASE("the judge counts neither a skipped date nor one that will come again") {
  CHECK(judge_cutoff(run("2011-12-30T10:00Z", "Pacific/Apia", "1d", "yyyy-MM-dd"), "2011-12-30") ==
        early);
  CHECK(judge_cutoff(run("2010-11-07T02:30:30Z", "America/St_Johns", "1d", "yyyy-MM-dd"),
                     "2010-11-06") == early);
  CHECK(judge_cutoff(run("2024-10-27T01:30Z", "Antarctica/Troll", "1h", "yyyy-MM-dd-HH"),
                     "2024-10-27-02") == early);
}

TEST_CASE("a backup is judged by the partitions that it selects") {
  const RetentionRequest request =
      run("2024-03-10T11:00Z", "America/Los_Angeles", "1h", "yyyy-MM-dd-HH");
  const Names backup{"backup-covers-delete"};
  // No row is labelled 02 on that day.
  CHECK(
      judge(request, {.delete_before = "2024-03-10-03", .backup_before = "2024-03-10-02"}).empty());
  CHECK(judge(request, {.delete_before = "2024-03-10-03", .backup_before = "2024-03-10-01"}) ==
        backup);
  CHECK(judge(request, {.delete_before = "2024-03-10-03", .backup_before = "2024-03-10-04"}) ==
        backup);
  CHECK(judge(request, {.delete_before = "2024-03-10-03"}) == backup);
  CHECK(judge(request, {.delete_before = "2024-03-10-03", .has_backup = false}).empty());
}

TEST_CASE("the labels dropped are judged as well as the cutoff") {
  RetentionRequest request = run("2024-06-10T12:00Z", "", "1d", "yyyy-MM-dd");
  request.labels = {"2024-06-01", "2024-06-09", "2024-02-30"};
  const auto dropping = [&](std::vector<std::string> dropped) {
    return judge(request, {.delete_before = "2024-06-09",
                           .backup_before = "2024-06-09",
                           .dropped = std::move(dropped)});
  };
  CHECK(dropping({"2024-06-01"}).empty());
  CHECK(dropping({"2024-06-01", "2024-06-09"}) == early);
  CHECK(dropping({"2024-06-01", "2024-02-30"}) == early);
  CHECK(dropping({}) == late);
}

TEST_CASE("OpenHouse's sliding window is intended, and never flagged") {
  const Variant openhouse{"openhouse"};
  for (Instant now = parse_instant("2024-02-27T12:01Z"); now < parse_instant("2024-04-02T00:00Z");
       now += 7h) {
    for (const char* zone : {"", "UTC", "Asia/Kolkata"}) {
      CHECK(broken(explain(run(to_text(now), zone, "1d", "yyyy-MM-dd-HH"), openhouse).judgement)
                .empty());
    }
  }
}

TEST_CASE("the judge finds the same promise as the model, except where a window slides") {
  const Variant reference;
  const Property property = retention_properties().front();
  int compared = 0;
  for (std::uint64_t index = 0; index < 2000; ++index) {
    const auto request =
        std::get<RetentionRequest>(draw(property, 5, index).value->requests().front());
    const Reply reply = reference.answer(request);
    const auto* answer = std::get_if<RetentionReply>(&reply);
    if (answer == nullptr || request.partition_width() < request.policy.granularity) continue;
    CAPTURE(index);
    CHECK(answer->promise == oldest_protected(request));
    ++compared;
  }
  CHECK(compared > 1000);
}

TEST_CASE("a subject that always keeps one period more is never called late") {
  const Variant reference;
  const Property property = retention_properties().front();
  for (std::uint64_t index = 0; index < 20'000; ++index) {
    const auto request =
        std::get<RetentionRequest>(draw(property, 6, index).value->requests().front());
    RetentionRequest longer = request;
    ++longer.policy.count;
    const Reply reply = reference.answer(longer);
    if (const auto* answer = std::get_if<RetentionReply>(&reply)) {
      CAPTURE(index);
      REQUIRE(judge(request, *answer).empty());
    }
  }
}

TEST_CASE("between the steps that the sweep visits, no cutoff moves") {
  for (const char* variant : {"reference", "openhouse"}) {
    const RetentionRules rules = Variant{variant}.rules().retention;
    for (std::size_t index = 0; index < 60; ++index) {
      const ZoneChange& one = distinct_changes().at(index);
      for (const char* keep : {"1h", "25h", "1d", "1m"}) {
        for (const char* column : {"instant", "yyyy-MM-dd-HH"}) {
          RetentionRequest request = run("2024-01-01T00:00Z", one.zone.id(), keep, column);
          const auto cutoff_at = [&](Instant now) {
            request.now = now;
            return decide(rules, request).delete_before;
          };
          const std::vector<Instant> steps =
              steps_between(request, one.change.at - 3h, one.change.at + 30h);
          int moves = 0;
          for (std::size_t i = 1; i + 1 < steps.size(); i += 2) {
            const auto first = cutoff_at(steps[i]);
            const Instant middle = steps[i] + (steps[i + 1] - steps[i]) / 2;
            moves += first != cutoff_at(middle) || first != cutoff_at(steps[i + 1]) ? 1 : 0;
          }
          CAPTURE(variant, one.zone.id(), to_text(one.change.at), keep, column);
          CHECK(moves == 0);
        }
      }
    }
  }
}

TEST_CASE("a slow subject meets the odd zones and the late years first") {
  const DistinctCases cases = distinct_retention_cases();
  const Variant reference;
  std::set<Duration> jumps;
  bool after_2037 = false;
  for (std::uint64_t index = 0; index < cases.count; ++index) {
    const CasePtr one = cases.at(index);
    CAPTURE(index);
    REQUIRE(broken(try_case(*one, reference).judgement).empty());
    if (index >= 500) continue;
    const auto request = std::get<RetentionRequest>(one->requests().front());
    const Zone zone = request.policy.zone_or_utc();
    jumps.insert(zone.offset_at(request.now + 48h) - zone.offset_at(request.now - 48h));
    after_2037 = after_2037 || request.now > parse_instant("2038-01-20T00:00Z");
  }
  for (const Duration jump : std::vector<Duration>{1h, -1h, 30min, -30min, 2h, -2h, 24h})
    CHECK(jumps.contains(jump));
  CHECK(after_2037);
}
