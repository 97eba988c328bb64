// Checks that no quirk singles out must still be able to fail, and to fail on their own.

#include <fmt/core.h>

#include <functional>
#include <set>

#include "model/variant.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/gate/scenarios.hpp"
#include "properties/gate/task.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/small_worlds.hpp"
#include "properties/invariants/judge/labels.hpp"
#include "tests/retention/requests.hpp"
#include "tests/support/catch.hpp"

namespace retsim {
namespace {

using Kinds = std::set<std::string>;

class RetentionBy final : public Subject {
 public:
  explicit RetentionBy(std::function<Reply(RetentionRequest)> answer)
      : answer_(std::move(answer)) {}

  [[nodiscard]] std::vector<Reply> ask(std::span<const Request> requests) const override {
    std::vector<Reply> replies;
    for (const Request& one : requests) replies.push_back(answer_(std::get<RetentionRequest>(one)));
    return replies;
  }
  [[nodiscard]] std::string flag() const override { return ""; }
  [[nodiscard]] const Rules& settings() const override { return settings_; }

 private:
  std::function<Reply(RetentionRequest)> answer_;
  Rules settings_;
};

RetentionBy with_a_spare_period(const std::string& variant) {
  return RetentionBy{[inner = Variant{variant}](RetentionRequest run) {
    ++run.policy.count;
    return inner.answer(run);
  }};
}

Kinds kinds_broken(const RetentionRequest& run, const Subject& subject) {
  Kinds kinds;
  for (const Violation& violation : try_case(*retention_case(run), subject).judgement.violations) {
    kinds.insert(violation.kind);
  }
  return kinds;
}

Result result_of(const std::string& scenario) {
  return run_scenarios({{"test", "version: 1\n" + scenario}}, Variant{});
}

TEST_CASE("a second retention run gets the table that the first one left") {
  // It spares the last overdue label, unless that is the only one: so each run deletes once more.
  const RetentionBy spares_one{[reference = Variant{}](const RetentionRequest& run) {
    RetentionReply reply = std::get<RetentionReply>(reference.answer(run));
    if (reply.dropped.size() > 1) reply.dropped.pop_back();
    return reply;
  }};
  RetentionRequest run = test::run("2024-06-10T12:00Z", "", "1d", "yyyy-MM-dd");
  run.labels = {"2024-06-01", "2024-06-08", "2024-06-09"};
  CHECK(kinds_broken(run, spares_one) == Kinds{"a second retention run deletes more"});
  CHECK(kinds_broken(run, Variant{}).empty());
}

TEST_CASE("a margin that hides a daylight-saving bug still breaks dst-consistency") {
  const RetentionRequest run =
      test::run("2024-03-10T10:00Z", "America/Los_Angeles", "1h", "yyyy-MM-dd-HH");
  CHECK(kinds_broken(run, with_a_spare_period("spring-forward-short")) ==
        Kinds{"a clock change bends the rule"});
  CHECK(kinds_broken(run, with_a_spare_period("reference")).empty());
}

TEST_CASE("a margin alone does not break dst-consistency") {
  const RetentionBy runs_late{[reference = Variant{}](RetentionRequest run) {
    run.now -= std::chrono::minutes{10};
    return reference.answer(run);
  }};
  const RetentionBy spare = with_a_spare_period("reference");
  const Property property = retention_properties().front();
  for (std::uint64_t index = 0; index < 5'000; ++index) {
    const CasePtr one = draw(property, 3, index).value;
    CAPTURE(index);
    REQUIRE(try_case(*one, runs_late).broke(Invariant::dst_consistency) == nullptr);
    REQUIRE(try_case(*one, spare).broke(Invariant::dst_consistency) == nullptr);
  }
}

TEST_CASE("the seeded simulation checks dst-consistency") {
  const std::vector<Task> tasks = world_tasks(Effort::quick, 1);
  const Blame blame{Variant{"spring-forward-short"}, Invariant::dst_consistency};
  CHECK(std::any_of(
      tasks.begin() + std::ssize(small_worlds(Effort::quick)), tasks.end(), [&](const Task& task) {
        return task.invariants.has(Invariant::dst_consistency) && !task.run(blame).findings.empty();
      }));
}

TEST_CASE("a cleanup that ends before it decides anything tests no invariant") {
  const Result result = result_of(
      "timeline: [{at: 2024-06-10T00:00Z, do: VACUUM t REMOVE ORPHAN FILES, until: list}]");
  CHECK(result.cases.empty());
  CHECK(verdict_of(result) == Verdict::unknown);
}

TEST_CASE("a refused retention run counts only if running would have put a row at risk") {
  const std::string table = "table: {keep: 1d, pattern: MM-dd-yyyy, rows: [1h ago]}\n";
  const Result in_june = result_of(table + "timeline: [{at: 2024-06-10T12:00Z, do: retention}]");
  CHECK(in_june.cases.empty());
  CHECK(verdict_of(in_june) == Verdict::unknown);

  const Result at_new_year =
      result_of(table + "timeline: [{at: 2024-01-01T12:00Z, do: retention}]");
  CHECK(at_new_year.cases.at(Invariant::never_delete_early) == 1);

  const Result expected = result_of(
      table + "timeline: [{at: 2024-06-10T12:00Z, do: retention, expect: {outcome: refused}}]");
  CHECK(expected.cases.empty());
  CHECK(verdict_of(expected) == Verdict::pass);
}

TEST_CASE("the judge and the model agree, each by its own means, on which labels sort") {
  const std::vector<std::string> fields{"",    "M",   "MM", "MMM", "d",   "dd", "DDD", "D",
                                        "Q",   "HH",  "hh", "kk",  "H",   "mm", "ss",  "S",
                                        "SSS", "EEE", "a",  "ww",  "XXX", "'x'"};
  for (const std::string start : {"", "y", "yy", "yyyy", "YYYY", "uuuu-MM", "yyyyMMdd",
                                  "yyyy-MM-dd HH", "yyyy-MM-dd HH:mm:ss"}) {
    for (const std::string& field : fields) {
      const RetentionRequest run{
          .column = {ColumnKind::label, Pattern{fmt::format("{}-{}", start, field)}}};
      const Pattern& pattern = run.column.pattern;
      CAPTURE(pattern.text());
      CHECK(has_ordered_column(run) == pattern.disorder().empty());
      CHECK(shows_zone(pattern) == pattern.carries_zone());
      if (has_ordered_column(run)) CHECK(partition_unit(run) == pattern.unit());
    }
  }
}

}  // namespace
}  // namespace retsim
