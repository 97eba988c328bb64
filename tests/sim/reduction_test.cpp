#include <set>
#include <utility>

#include "properties/gate/world_search.hpp"
#include "sim/scenario/file_format.hpp"
#include "tests/support/catch.hpp"

namespace retsim {
namespace {

// Between them they meet every rule of sim/reduction.cpp.
constexpr std::array reducible_worlds{
    R"(
explore: {faults: [lost-reply]}
table: {keep: 1d, rows: [9d ago, null], properties: {maintenance.optimizer.ofd.enabled: null}}
timeline: [{at: 2024-06-10T00:00Z, do: write}, {do: write}]
)",
    R"(
explore: {}
table: {keep: 1d, rows: [9d ago], properties: {maintenance.optimizer.ofd.enabled: null}}
timeline: [{at: 2024-06-10T00:00Z, do: compact}, {do: retention}, {do: retention}]
)",
    R"(
explore: {}
tables:
  - &table
    name: a
    catalog: rest
    properties: {maintenance.optimizer.ofd.enabled: null}
    snapshots: [{id: S1, at: 9d ago, files: [data/a]}, {id: S2, at: 8d ago}]
  - {<<: *table, name: b}
timeline:
  - {at: 2024-06-10T00:00Z, do: expiry-job, table: a}
  - {do: tag, table: a, name: v1, snapshot: S1}
  - {do: expiry-job, table: b}
  - {do: rollback, table: b, snapshot: S1}
)",
    R"(
explore: {faults: [crash]}
table: {snapshots: [{id: S1, at: 9d ago}]}
timeline: [{at: 2024-06-10T00:00Z, do: analyze}, {do: analyze}, {do: schedule}, {do: untag, name: x}]
)",
    // The first table always breaks under some quirks, which must not hide the second.
    R"(
explore: {}
tables:
  - {name: a, keep: 1d, rows: [9d ago, null], uuid: null}
  - {name: b, keep: 1d, labels: [1999-24-02], uuid: null}
timeline: [{at: 2024-06-10T00:00Z, do: retention}]
)"};

struct Searched {
  std::set<std::pair<Invariant, std::string>> violations;
  std::uint64_t states = 0;
};

Searched search_with(const sim::Scenario& scenario, const Variant& variant,
                     sim::Reduction reduction) {
  WorldJudge judge{variant, CheckLevel::runs};
  Searched searched;
  const auto note = [&](const Violation& violation, const sim::Path& /*path*/) {
    searched.violations.emplace(violation.invariant, violation.kind);
    return true;
  };
  searched.states = search_world(scenario, judge, note, reduction).states;
  return searched;
}

TEST_CASE("The reduced search finds every violation that the full one does, on every quirk") {
  std::vector<Variant> variants{Variant{"openhouse"}};
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) variants.emplace_back(quirk.name);
  }
  for (const char* text : reducible_worlds) {
    INFO(text);
    const sim::Scenario scenario = sim::read_scenario(std::string{"version: 1"} + text, "world");
    CHECK(search_with(scenario, Variant{}, sim::Reduction::on).states <
          search_with(scenario, Variant{}, sim::Reduction::off).states);
    std::size_t violations = 0;
    for (const Variant& variant : variants) {
      INFO(variant.name());
      const Searched full = search_with(scenario, variant, sim::Reduction::off);
      CHECK(search_with(scenario, variant, sim::Reduction::on).violations == full.violations);
      violations += full.violations.size();
    }
    CHECK(violations > 0);
  }
}

}  // namespace
}  // namespace retsim
