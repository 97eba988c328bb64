#include "properties/generators/iceberg_calls.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/vacuum/properties.hpp"
#include "properties/generators/table_builder.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

CasePtr call_case(Runner call, VacuumRequest request, InvariantSet compared = {}) {
  request.runner = call;
  if (!request.older_than) request.older_than = request.now - 72h;
  return vacuum_case({.request = std::move(request), .allows_caution = true}, compared);
}

// Only Spark's SQL refuses to take orphans under a day old, so no call asks for that.
VacuumRequest branching_table(Choices& choices, Runner call) {
  VacuumDraft draft;
  VacuumRequest& request = draft.request;
  request.now = plainest_now + choices.between(0, 86'399'999) * 1ms;
  const Duration least = call == Runner::expiry_call ? 0h : 25h;
  const auto age = choices.one_of<Duration>({72h, 0h, 1h, 25h, 168h, 720h});
  request.older_than = request.now - std::max(age, least);
  draft.expiry_cutoff = draft.orphan_cutoff = *request.older_than;
  draft.is_plain_iceberg = true;
  TableProperties& properties = request.table.properties;
  if (choices.one_in(4)) properties[property::min_snapshots] = choices.one_of({"2", "3", "5"});
  if (choices.one_in(5)) {
    properties[property::max_snapshot_age] = choices.one_of({"3600000", "2592000000"});
  }
  draw_table(choices, draft);
  return std::move(request);
}

CasePtr any_call(Choices& choices, Runner call) {
  const std::int64_t kind = choices.between(0, 3);
  VacuumRequest request = kind < 2    ? branching_table(choices, call)
                          : kind == 2 ? table_of_real_names(choices, false)
                                      : degenerate_table(choices);
  if (call == Runner::expiry_call && choices.one_in(3)) {
    request.retain_last = choices.one_of({2, 1, 4, 2'147'483'647});
  }
  if (choices.one_in(8)) {
    request.table.properties[property::gc_enabled] = choices.one_of({"false", "true", "FALSE"});
  }
  return call_case(call, std::move(request),
                   choices.one_in(4) ? InvariantSet{Invariant::idempotent} : InvariantSet{});
}

void add_call_properties(std::vector<Property>& all, std::string_view op, Runner call,
                         bool Steps::* step) {
  const InvariantSet invariants{Invariant::snapshots_readable, Invariant::history_kept,
                                Invariant::garbage_collected};
  all.push_back({.name = fmt::format("random `{}`", op),
                 .bounds = "Plain Iceberg tables in one store: with branches, tags and times at "
                           "the cutoff; with real names; and with next to nothing.",
                 .brief = "plain Iceberg tables",
                 .invariants = invariants.with({Invariant::gated, Invariant::idempotent}),
                 .quick_cases = 500,
                 .generate = [call](Choices& choices) { return any_call(choices, call); }});
  std::vector<LongList> lists;
  for (const LargeTable& large : large_tables()) {
    if (!large.is_plain_iceberg || !(large.tests.*step)) continue;
    const auto make = [=](std::size_t length) { return call_case(call, large.make(length)); };
    lists.push_back({large.items, make, large.length});
  }
  all.push_back(with_long_lists({.name = fmt::format("large `{}`", op),
                                 .bounds = "Over 1,000 items in each list that the call reads.",
                                 .invariants = invariants},
                                std::move(lists)));
}

}  // namespace

bool is_plain_call(const VacuumRequest& request) {
  const TableMetadata& table = request.table;
  const bool is_call =
      request.runner == Runner::expiry_call || request.runner == Runner::orphan_call;
  return is_call && request.older_than && request.session_zone.is_always_utc() &&
         !request.out_of_quota && request.aliases.empty() && table.metadata_files.empty() &&
         table.partition_fields.empty() && table.neighbours.empty() &&
         std::ranges::none_of(table.snapshots, &Snapshot::unreadable);
}

std::vector<Property> iceberg_properties() {
  std::vector<Property> all;
  add_call_properties(all, "expire", Runner::expiry_call, &Steps::expires);
  add_call_properties(all, "orphans", Runner::orphan_call, &Steps::removes_orphans);
  return all;
}

}  // namespace retsim
