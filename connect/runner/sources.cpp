#include "connect/runner/sources.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "connect/runner/distinct.hpp"
#include "connect/runner/traits.hpp"
#include "model/time/time_text.hpp"
#include "properties/gate/task.hpp"
#include "properties/generators/iceberg_calls.hpp"
#include "properties/retention/sweep.hpp"

namespace retsim {
namespace {

constexpr std::uint64_t quick_sweep_cases = 10'000;
constexpr std::uint64_t core_sweep_cases = 400;
constexpr std::uint64_t core_random_cases = 300;

// How many of the first `count` cases fall to the shard.
std::uint64_t share_of(std::uint64_t count, Shard shard) {
  return (count + shard.count - shard.index) / shard.count;
}

NumberedCases share_of(NumberedCases cases, Shard shard) {
  return [cases = std::move(cases), shard](std::uint64_t index) {
    return cases(index * shard.count + shard.index - 1);
  };
}

Source sweep_source(const GateOptions& options) {
  const DistinctCases sweep = distinct_retention_cases();
  const Shard shard = options.shard;
  const auto at = [listed = sweep.at](std::uint64_t index) { return Drawn{listed(index)}; };
  const std::uint64_t quick_cases = std::min(sweep.count, quick_sweep_cases);
  return {
      .name = "sweep",
      .bounds = sweep.bounds,
      .brief = "each shape of clock change",
      .invariants = sweep.invariants,
      .operation = "retention",
      .count = share_of(std::min(sweep.count, quick_cases * rounds_at(options.effort)), shard),
      .core = share_of(core_sweep_cases, shard),
      .at = distinct_first(share_of(at, shard), share_of(quick_cases, shard), clock_features_of)};
}

Source random_source(const Property& property, const GateOptions& options) {
  const Shard shard = options.shard;
  const auto at = [property, seed = options.seed](std::uint64_t index) {
    return draw(property, seed, index);
  };
  const std::uint64_t quick_cases = share_of(property.quick_cases, shard);
  Source source{.name = property.name,
                .bounds = property.bounds,
                .brief = property.brief,
                .invariants = property.invariants,
                .operation = std::string{operation_of(at(0).value->requests().at(0))},
                .in_protocol = property.in_protocol,
                .count = quick_cases,
                .core = quick_cases,
                .at = share_of(at, shard)};
  if (property.is_list) return source;
  source.count = share_of(property.quick_cases * rounds_at(options.effort), shard);
  source.core = share_of(std::min(core_random_cases, property.quick_cases / 2), shard);
  source.at = distinct_first(source.at, quick_cases, features_of);
  return source;
}

// A request whose reply is compared with another's, and judged by no invariant.
class Question final : public Case {
 public:
  explicit Question(Request request) : request_(std::move(request)) {}

  [[nodiscard]] std::vector<Request> requests() const override { return {request_}; }
  [[nodiscard]] Judgement judge(std::span<const Reply>, const Rules&) const override { return {}; }
  [[nodiscard]] Witness witness(std::span<const Reply>, const Violation&,
                                const Subject&) const override {
    return {};
  }

 private:
  Request request_;
};

Source question_source(std::string name, std::string bounds, const std::vector<Request>& requests) {
  return {.name = std::move(name),
          .bounds = std::move(bounds),
          .operation = std::string{operation_of(requests.front())},
          .count = requests.size(),
          .at = [requests](std::uint64_t index) {
            return Drawn{std::make_shared<Question>(requests[index])};
          }};
}

Source zone_source() {
  std::vector<Request> requests;
  for (const char* text :
       {"Z", "UTC", "UTC+8", "GMT-03:30", "+05:45", "-0930", "+18:00", "+18:01", "Etc/GMT+8",
        "Asia/Calcutta", "asia/kolkata", " UTC", "PST", "EST", "posixrules", "Mars/Olympus", ""}) {
    requests.emplace_back(ZoneRequest{text});
  }
  return question_source(
      "zone names", "Names, links and offsets, valid and not, compared with java.time's rules.",
      requests);
}

Source format_source() {
  constexpr std::array places{std::pair{"2024-12-30T12:00Z", "UTC"},
                              std::pair{"2024-11-03T09:00Z", "America/Los_Angeles"},
                              std::pair{"2024-02-28T18:15Z", "Asia/Kathmandu"},
                              std::pair{"2050-07-01T07:30Z", "America/Los_Angeles"},
                              std::pair{"2024-10-05T15:30Z", "Australia/Lord_Howe"},
                              std::pair{"2025-01-01T03:00Z", "-03:30"}};
  std::vector<Request> requests;
  for (const char* pattern : {"yyyy-MM-dd-HH-mm", "'dt='yyyyDDD", "YYYY-M-d hh"}) {
    for (const auto& [at, zone] : places) {
      requests.emplace_back(FormatRequest{parse_instant(at), Zone::named(zone), Pattern{pattern}});
    }
  }
  return question_source("labels",
                         "Labels at year ends and clock changes, compared with java.time's rules.",
                         requests);
}

Source bad_count_source() {
  std::vector<Request> requests;
  for (const std::int64_t count : {0, -1}) {
    RetentionRequest request;
    request.now = parse_instant("2024-06-01T12:00Z");
    request.policy = {.count = count, .granularity = Unit::hour};
    requests.emplace_back(std::move(request));
  }
  return question_source("invalid counts", "Counts below 1, which the reference refuses.",
                         requests);
}

}  // namespace

std::vector<Source> sources_for(const GateOptions& options) {
  std::vector<Source> sources{sweep_source(options)};
  for (const auto& feature :
       {retention_properties(), vacuum_properties(), analyzer_properties(), iceberg_properties()}) {
    for (const Property& property : feature) sources.push_back(random_source(property, options));
  }
  std::erase_if(
      sources, [&](const Source& source) { return !source.invariants.overlaps(options.selected); });
  if (options.selected == InvariantSet::all() && options.shard.index == 1) {
    sources.push_back(zone_source());
    sources.push_back(format_source());
    sources.push_back(bad_count_source());
  }
  return sources;
}

}  // namespace retsim
