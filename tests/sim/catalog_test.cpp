#include "sim/catalog.hpp"

#include <set>

#include "properties/gate/world_judge.hpp"
#include "properties/gate/world_requests.hpp"
#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"
#include "tests/support/catch.hpp"

namespace retsim {
namespace {

using Paths = std::vector<std::string>;

Paths paths_of_files(const sim::TableState& table, std::span<const sim::FileId> files) {
  Paths paths;
  for (const sim::FileId file : files) paths.push_back(table.path(file));
  return paths;
}

TEST_CASE("Snapshots share their paths, and expiry forgets only those that none lists") {
  sim::TableState table;
  table.state_history({{.id = "1", .files = {"/c", "/a", "/b"}},
                       {.id = "2", .parent = "1", .files = {"/b", "/d", "/c", "/d"}}});
  table.add({{.id = "3", .parent = "2", .files = {"/a", "/e"}},
             {{.id = 7, .file = "/e"}},
             "",
             Paths{"/b", "/never-listed"}});
  CHECK(table.metadata.pool == Paths{"/c", "/a", "/b", "/d", "/e"});

  const sim::FileChanges changes = table.changes_between(table.snapshot("1"), table.snapshot("2"));
  CHECK(paths_of_files(table, changes.removed) == Paths{"/a"});
  CHECK(paths_of_files(table, changes.added) == Paths{"/d", "/d"});

  const sim::TableState before = table;
  table.metadata.snapshots.erase(table.metadata.snapshots.begin(),
                                 table.metadata.snapshots.begin() + 2);
  table.forget_unlisted_files();
  const Snapshot* last = table.snapshot("3");
  CHECK(paths_of_files(table, table.files(last)) == Paths{"/d", "/c", "/d", "/a", "/e"});
  CHECK(paths_of_files(table, table.summary(*last).added) == Paths{"/a", "/e"});
  CHECK(table.rows_in(table.files(last)).at(0)->id == 7);
  CHECK_FALSE(table.file_at("/b"));
  for (const std::string& path : table.metadata.pool) CHECK(table.lists(*last, path));
  CHECK(before.lists(*before.snapshot("1"), "/b"));
}

TEST_CASE("A store's hash depends on what it holds, and not on how it came to") {
  sim::Storage one;
  sim::Storage other;
  one.put({"/a", Instant{}});
  CHECK(fingerprint_of(one) != fingerprint_of(other));
  other.put({"/b", Instant{}});
  other.put({"/a", std::nullopt});
  other.take(*other.find("/b"));
  CHECK(fingerprint_of(one) != fingerprint_of(other));
  other.put({"/a", Instant{}});
  CHECK(fingerprint_of(one) == fingerprint_of(other));
}

// 100 files that every snapshot lists, a crashed writer's orphan, and a snapshot that is due.
const sim::Scenario& large_table() {
  static const sim::Scenario scenario = sim::read_scenario(R"(
version: 1
table: {rows: {from: 999h ago, to: 900h ago}}
timeline:
  - {at: 2024-06-01T00:00Z, do: write}
  - {do: write, until: load, fault: crash}
  - {at: +9d, do: VACUUM t REMOVE ORPHAN FILES}
)",
                                                           "large");
  return scenario;
}

std::set<std::string> kinds_of_violation(const Rules& rules) {
  struct Kinds : WorldJudge {
    using WorldJudge::WorldJudge;
    void on_violation(const sim::World& /*world*/, const Violation& violation) override {
      seen.insert(violation.kind);
    }
    std::set<std::string> seen;
  };
  const Variant reference;
  Kinds judge{reference, CheckLevel::all};
  sim::replay(large_table(), rules, judge);
  return judge.seen;
}

TEST_CASE("A run on a large table is judged on a part of it, which hides no violation") {
  const sim::World world{large_table()};
  CHECK(world.storage(0).listing().size() == 101);
  CHECK(cleanup_of(world, 0, {}).listing.size() == 16);
  sim::Scenario with_a_named_file = large_table();
  with_a_named_file.tables[0].files = {{"/db/t/data/stray"}};
  CHECK(cleanup_of(sim::World{with_a_named_file}, 0, {}).listing.size() == 102);
  CHECK(kinds_of_violation(Rules{}).empty());

  Rules deletes_a_late_file;
  const std::string victim = world.tables[0].state->rows.at(90)->file;
  deletes_a_late_file.vacuum.protects = [&](std::string_view kept, std::string_view expired) {
    return kept == expired && kept != victim;
  };
  CHECK(kinds_of_violation(deletes_a_late_file) ==
        std::set<std::string>{"a file that a snapshot needs was removed"});

  Rules leaves_orphans;
  leaves_orphans.vacuum.is_inside = [](std::string_view, std::string_view) { return false; };
  CHECK(kinds_of_violation(leaves_orphans) ==
        std::set<std::string>{"an orphan past its grace was left"});

  Rules leaves_freed_files;
  leaves_freed_files.vacuum.expiry_leaves_files = true;
  CHECK(kinds_of_violation(leaves_freed_files) ==
        std::set<std::string>{"a file of an expired snapshot was left"});
}

}  // namespace
}  // namespace retsim
