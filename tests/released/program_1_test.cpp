// A program written against the first release. Never edit it.

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/gate/trial.hpp"
#include "properties/retention/sweep.hpp"

using namespace retsim;

namespace {

// Your code, behind retsim's one seam. This one offers hourly retention of true instants.
class HourlyRetention final : public Subject {
 public:
  explicit HourlyRetention(bool minds_zone) : minds_zone_(minds_zone) {}

  [[nodiscard]] std::vector<Reply> ask(std::span<const Request> requests) const override {
    std::vector<Reply> replies;
    for (const Request& request : requests) replies.push_back(answer(request));
    return replies;
  }
  [[nodiscard]] std::string flag() const override { return ""; }
  [[nodiscard]] const Rules& settings() const override { return settings_; }

 private:
  [[nodiscard]] Reply answer(const Request& request) const {
    using std::chrono::floor;
    using std::chrono::hours;
    const auto* run = std::get_if<RetentionRequest>(&request);
    if (run == nullptr || run->policy.granularity != Unit::hour ||
        run->column.kind != ColumnKind::instant) {
      return Unsupported{"only hourly retention of instants"};
    }
    const WallClock clock =
        minds_zone_ ? run->policy.zone_or_utc().wall(run->now) : utc_reading(run->now);
    const Instant promise = run->now - (clock - floor<hours>(clock)) - hours{run->policy.count};
    return RetentionReply{.delete_before = Instant{floor<hours>(promise)}, .has_backup = false};
  }

  bool minds_zone_;
  Rules settings_;
};

// What goes wrong around each shape of clock change.
std::vector<std::string> violations_of(const Subject& subject) {
  std::vector<std::string> found;
  const DistinctCases cases = distinct_retention_cases();
  for (std::uint64_t index = 0; index < cases.count; ++index) {
    for (const Violation& violation : try_case(*cases.at(index), subject).judgement.violations) {
      found.push_back(violation.what);
    }
  }
  return found;
}

}  // namespace

TEST_CASE("retsim's invariants hold for my retention") {
  CHECK(violations_of(HourlyRetention{true}) == std::vector<std::string>{});
}

TEST_CASE("they fail for one that ignores the zone") {
  CHECK_FALSE(violations_of(HourlyRetention{false}).empty());
}

TEST_CASE("the model gives the expected answer") {
  RetentionRequest request;
  request.now = parse_instant("2024-02-01T02:00Z");
  request.policy = {
      .count = 30, .granularity = Unit::day, .zone = Zone::named("America/Los_Angeles")};
  CHECK(decide(Variant{"reference"}.rules().retention, request).promise ==
        parse_instant("2024-01-01T08:00Z"));
}
