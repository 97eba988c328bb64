// In each table one list is long, and losing any part of that list changes the outcome. The others
// stay short, so that an implementation that compares every pair of files is still quick.

#include <fmt/core.h>

#include <bit>

#include "model/vacuum/properties.hpp"
#include "properties/generators/table_builder.hpp"

namespace retsim {
namespace {

// Whether item `number`, counted from 1, is the first or the last of a page of some usual size.
bool is_at_page_edge(std::size_t number, std::size_t length) {
  return number == length || number % 100 <= 1 || std::has_single_bit(number) ||
         std::has_single_bit(number - 1);
}

// In order as text too.
std::string manifest_name(std::size_t number) {
  return fmt::format("metadata/m{:05}.avro", number);
}

// Only those at a page's edge are old enough to be taken for orphans.
std::string list_needed(TableBuilder& table, std::size_t number, std::size_t length) {
  return table.list(manifest_name(number), is_at_page_edge(number, length) ? well_past : just_now);
}

VacuumRequest many_orphans(std::size_t length) {
  TableBuilder table;
  table.commit(just_now, {table.list("data/live")});
  for (std::size_t number = 2; number <= length; ++number) table.list(manifest_name(number));
  return table.request;
}

VacuumRequest many_live_files(std::size_t length) {
  TableBuilder table;
  std::vector<std::string> files;
  for (std::size_t number = 1; number <= length; ++number) {
    files.push_back(list_needed(table, number, length));
  }
  table.commit(just_now, std::move(files));
  return table.request;
}

// A snapshot that is due needs them too.
VacuumRequest many_shared_files(std::size_t length) {
  VacuumRequest request = many_live_files(length);
  std::vector<Snapshot>& snapshots = request.table.snapshots;
  snapshots.front().parent = "0";
  snapshots.insert(snapshots.begin(),
                   {.id = "0", .at = well_past, .files = snapshots.front().files});
  return request;
}

VacuumRequest many_freed_files(std::size_t length) {
  TableBuilder table;
  std::vector<std::string> freed;
  for (std::size_t number = 1; number <= length; ++number) {
    freed.push_back(table.list(manifest_name(number)));
  }
  table.commit(well_past, std::move(freed));
  table.commit(just_now, {});
  table.commit(just_now, {table.list("data/live")});
  return table.request;
}

VacuumRequest many_due_snapshots(std::size_t length) {
  TableBuilder table;
  for (std::size_t number = 1; number <= length; ++number) {
    table.commit(well_past + std::chrono::seconds{number}, {table.list(manifest_name(number))});
  }
  // A cautious subject may keep one more than it must, so the head and its parent are recent.
  for (Snapshot& snapshot : std::span{table.request.table.snapshots}.last(std::min(length, 2UL))) {
    snapshot.at = just_now;
  }
  return table.request;
}

VacuumRequest many_kept_snapshots(std::size_t length) {
  TableBuilder table;
  for (std::size_t number = 1; number <= length; ++number) {
    table.commit(well_past + std::chrono::seconds{number}, {list_needed(table, number, length)});
  }
  table.request.table.properties[property::min_snapshots] = std::to_string(length);
  return table.request;
}

// Branches and tags in turn, each on a snapshot of its own.
VacuumRequest many_refs(std::size_t length) {
  TableBuilder builder;
  TableMetadata& table = builder.request.table;
  const std::string root = builder.commit(well_past, {}).id;
  for (std::size_t number = 2; number <= length; ++number) {
    const std::string id = builder.commit(well_past, {list_needed(builder, number, length)}).id;
    table.refs[fmt::format("r{:05}", number)] = {id,
                                                 number % 2 == 0 ? RefType::tag : RefType::branch};
    table.refs[main_branch].snapshot = root;
  }
  return builder.request;
}

VacuumRequest one_orphan_and_one_due_snapshot() {
  TableBuilder table;
  table.list("data/stray");
  table.commit(well_past, {table.list("data/freed")});
  table.commit(just_now, {});
  table.commit(just_now, {table.list("data/live")});
  return table.request;
}

// The one that keeps the old snapshot sorts after the rest.
VacuumRequest many_properties(std::size_t length) {
  VacuumRequest request = one_orphan_and_one_due_snapshot();
  for (std::size_t number = 2; number <= length; ++number) {
    request.table.properties[fmt::format("comment.{:05}", number)] = "true";
  }
  request.table.properties[property::min_snapshots] = "3";
  return request;
}

VacuumRequest many_backup_marks(std::size_t length) {
  TableBuilder table;
  table.commit(just_now, {table.list("data/live")});
  for (std::size_t number = 1; number <= length; ++number) {
    table.list(fmt::format(".backup/data/d={:05}/data_manifest_1.json", number));
    if (is_at_page_edge(number, length)) table.list(fmt::format("data/d={:05}/stray", number));
  }
  return table.request;
}

// Only the last names the store in which the live file was recorded.
VacuumRequest many_aliases(std::size_t length) {
  TableBuilder table{"hdfs://ns1/db/t"};
  table.list("data/stray");
  table.list("data/live");
  table.commit(just_now, {fmt::format("hdfs://nn{:05}:8020/db/t/data/live", length)});
  for (std::size_t number = 1; number <= length; ++number) {
    table.request.aliases[fmt::format("nn{:05}:8020", number)] = number == length ? "ns1" : "ns2";
  }
  return table.request;
}

}  // namespace

std::vector<LargeTable> large_tables() {
  constexpr Steps both;
  constexpr Steps expiry{.removes_orphans = false};
  constexpr Steps orphans{.expires = false};
  return {{"files in the listing", orphans, many_orphans, 10'111},
          {"files in a kept snapshot", orphans, many_live_files},
          {"files that two snapshots share", expiry, many_shared_files},
          {"files in the listing", orphans, many_orphans, 1'000},  // The last page is full.
          {"files in an expired snapshot", expiry, many_freed_files},
          {"snapshots, nearly all due", expiry, many_due_snapshots},
          {"snapshots, all kept by count", both, many_kept_snapshots},
          {"branches and tags", both, many_refs},
          {"properties", expiry, many_properties},
          {.items = "backup marks",
           .tests = orphans,
           .make = many_backup_marks,
           .is_plain_iceberg = false},
          {.items = "aliases", .tests = orphans, .make = many_aliases, .is_plain_iceberg = false}};
}

}  // namespace retsim
