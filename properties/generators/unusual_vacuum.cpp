#include <algorithm>
#include <array>

#include "model/vacuum/properties.hpp"
#include "properties/generators/table_builder.hpp"
#include "properties/generators/unusual.hpp"

namespace retsim {
namespace {

template <typename Test>
bool needs_file(const VacuumRequest& run, Test test) {
  return std::ranges::any_of(run.table.snapshots, [&](const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.files, test);
  });
}

bool needs_file_with(const VacuumRequest& run, std::string_view part) {
  return needs_file(run, [&](std::string_view path) { return path.find(part) != path.npos; });
}

using TableProbe = InputProbe<VacuumRequest>;

constexpr std::array<TableProbe, 4> name_probes{{
    {"a live file in a partition with capitals",
     [](const VacuumRequest& run) { return needs_file_with(run, "=US"); }},
    {"a live file in a partition with a bare percent sign",
     [](const VacuumRequest& run) { return needs_file_with(run, "%/"); }},
    {"a live Puffin file",
     [](const VacuumRequest& run) { return needs_file_with(run, ".puffin"); }},
    {"a live file with letters beyond ASCII",
     [](const VacuumRequest& run) {
       return needs_file(run, [](std::string_view path) {
         return std::ranges::any_of(path, [](unsigned char byte) { return byte > 127; });
       });
     }},
}};

constexpr std::array<TableProbe, 4> degenerate_probes{{
    {"files in a table without snapshots",
     [](const VacuumRequest& run) { return run.table.snapshots.empty() && !run.listing.empty(); }},
    {"a table without files", [](const VacuumRequest& run) { return run.listing.empty(); }},
    {"snapshots in a table without refs",
     [](const VacuumRequest& run) {
       return run.table.refs.empty() && !run.table.snapshots.empty();
     }},
    {"only old snapshots, and none to be kept by count",
     [](const VacuumRequest& run) {
       return property::text(run.table.properties, property::min_snapshots) == "0" &&
              !run.table.refs.empty() && run.table.snapshots.back().at <= well_past;
     }},
}};

constexpr std::array<TableProbe, 3> size_probes{{
    {"over 10,000 listed files",
     [](const VacuumRequest& run) { return run.listing.size() > 10'000; }},
    {"over 1,000 snapshots",
     [](const VacuumRequest& run) { return run.table.snapshots.size() > 1'000; }},
    {"over 1,000 refs", [](const VacuumRequest& run) { return run.table.refs.size() > 1'000; }},
}};

CasePtr command_case(VacuumRequest request, const VacuumStatement& statement,
                     const std::optional<HistoryPolicy>& history = {}) {
  request.statement = to_text(statement);
  request.table.properties.merge(property::opted_in());
  if (history) {
    request.table.properties[std::string{policies_property}] = write_policies({}, history);
  }
  return vacuum_case({std::move(request), {statement, history.value_or(HistoryPolicy{})}, true},
                     {});
}

CasePtr command_on_real_names(Choices& choices) {
  const VacuumStatement statement{{"t"}, !choices.one_in(5)};
  return command_case(table_of_real_names(choices, true), statement);
}

CasePtr degenerate_command(Choices& choices) {
  VacuumStatement statement{{"t"}, !choices.one_in(3)};
  if (choices.one_in(5)) statement.retain_hours = statement.remove_orphans ? 24 : 0;
  std::optional<HistoryPolicy> history;
  if (choices.one_in(4)) {
    history = {.max_age = choices.one_of({0, 1}), .versions = choices.one_of({0, 1, INT32_MAX})};
  }
  VacuumRequest request = degenerate_table(choices);
  request.out_of_quota = choices.one_in(10);
  return command_case(std::move(request), statement, history);
}

std::vector<LongList> large_commands() {
  std::vector<LongList> lists;
  for (const LargeTable& large : large_tables()) {
    const auto make = [large](std::size_t length) {
      return command_case(large.make(length), {{"t"}, large.tests.removes_orphans});
    };
    lists.push_back({large.items, make, large.length});
  }
  return lists;
}

}  // namespace

void add_unusual_vacuum(std::vector<Property>& properties, InvariantSet invariants) {
  properties.push_back(
      {.name = "VACUUM on real names",
       .bounds = "Every type of file that a table holds, 6 locations, and 35 pairs of partitions "
                 "that differ only by a capital, an accent, an escape or a punctuation mark.",
       .invariants = invariants,
       .probes = names_of_probes(name_probes),
       .quick_cases = 200,
       .generate = command_on_real_names});
  properties.push_back(
      {.name = "degenerate VACUUM",
       .bounds = "From 0 to 4 snapshots, with no file or no ref, and with each count and age at 0, "
                 "at 1 and at its greatest.",
       .invariants = invariants,
       .probes = names_of_probes(degenerate_probes),
       .quick_cases = 300,
       .generate = degenerate_command});
  properties.push_back(with_long_lists(
      {.name = "large VACUUM",
       .bounds = "10,111 listed files; 1,111 snapshots, files of a snapshot, refs, properties, "
                 "backup marks and aliases.",
       .brief = "up to 10,111 files",
       .invariants = invariants,
       .probes = names_of_probes(size_probes)},
      large_commands()));
}

void note_unusual(const VacuumRequest& request, Judge& judge) {
  note_probes_reached(name_probes, request, judge);
  note_probes_reached(degenerate_probes, request, judge);
  note_probes_reached(size_probes, request, judge);
}

}  // namespace retsim
