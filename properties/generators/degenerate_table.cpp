#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "model/vacuum/properties.hpp"
#include "properties/generators/table_builder.hpp"

namespace retsim {
namespace {

constexpr std::int64_t greatest_int = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t greatest_long = std::numeric_limits<std::int64_t>::max();

// Each needs no file, one of its own, or its parent's. Several may be of one instant.
void draw_few_snapshots(Choices& choices, TableBuilder& table) {
  table.next_id = choices.one_of<std::int64_t>({1, 0, greatest_long - 4});
  Instant at = choices.one_in(6) ? Instant{} : well_past;
  std::vector<std::string> files;
  for (auto count = choices.one_of({1, 0, 1, 2, 3, 4}); count > 0; --count) {
    if (choices.one_in(4)) at = std::max(at, choices.one_of({plainest_now, just_now, well_past}));
    if (choices.one_in(2)) files.clear();
    if (!choices.one_in(4)) files.push_back(table.list(fmt::format("data/f{}", count)));
    table.commit(at, files);
  }
}

// Iceberg refuses a ref's limit below 1.
void draw_edge_limits(Choices& choices, Ref& ref) {
  const auto maybe = [&](std::optional<std::int64_t>& limit, std::int64_t greatest) {
    if (choices.one_in(4)) limit = choices.one_of<std::int64_t>({1, greatest});
  };
  maybe(ref.max_ref_age_ms, greatest_long);
  if (ref.type == RefType::tag) return;
  maybe(ref.min_snapshots_to_keep, greatest_int);
  maybe(ref.max_snapshot_age_ms, greatest_long);
}

// A table that has only had staged writes, or writes to a branch, has no main.
void draw_few_refs(Choices& choices, TableMetadata& table) {
  if (table.snapshots.empty()) return;
  if (choices.one_in(3)) table.refs["b"] = {choices.from(table.snapshots).id};
  if (choices.one_in(4)) table.refs["v"] = {choices.from(table.snapshots).id, RefType::tag};
  if (choices.one_in(5)) table.refs.erase(main_branch);
  for (auto& named : table.refs) draw_edge_limits(choices, named.second);
}

void draw_edge_properties(Choices& choices, TableProperties& properties) {
  const auto maybe = [&](std::int64_t odds, const char* key,
                         std::initializer_list<std::int64_t> values) {
    if (choices.one_in(odds)) properties[key] = std::to_string(choices.from(values));
  };
  maybe(2, property::min_snapshots, {0, 0, 0, 1, -1, greatest_int});
  maybe(3, property::max_ref_age, {0, 1, greatest_long});
  maybe(4, property::max_snapshot_age, {0, 1, greatest_long});
}

}  // namespace

VacuumRequest degenerate_table(Choices& choices) {
  TableBuilder table{choices.one_in(8) ? "s3://lake" : usual_location};
  draw_few_snapshots(choices, table);
  draw_few_refs(choices, table.request.table);
  draw_edge_properties(choices, table.request.table.properties);
  if (choices.one_in(2)) table.list("data/stray");
  if (choices.one_in(4)) table.list("data/new", plainest_now);
  return std::move(table.request);
}

}  // namespace retsim
