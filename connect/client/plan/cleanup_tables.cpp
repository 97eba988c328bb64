// Tables for expiry and orphan removal.

#include <fmt/core.h>

#include <algorithm>

#include "connect/client/plan/tables.hpp"
#include "connect/client/wire/manifests.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::client {
namespace {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

constexpr std::chrono::days one_day{1};
// A client may work its cutoff out from the real clock, which moves on while it runs.
constexpr Duration beside_cutoff = 15min;

// As real writers spell partition values, and as careless ones do.
const Names awkward_folders{"data/p=a%20b", "data/p=a+b%2Fc", "data/p=r&d é", "data/p=12%3A30"};

std::int64_t in_ms(Duration length) { return length / 1ms; }

class TableBuilder {
 public:
  TableBuilder(JobKind job, std::string title, Duration age)
      : cutoff(now - age), race_(blank_race(job, std::move(title), now)) {
    race_.scenario.timeline[0].older_than = cutoff;
    table().metadata.partition_fields = {partition_field_name};
    table().page_size = 7;
  }

  // So old that no caution excuses keeping it. Each is later than the one before.
  Instant old() { return cutoff - 40 * one_day + ++ticks_ * 1h; }
  Instant young() { return cutoff + beside_cutoff + ++ticks_ * 1min; }

  // Main points at it only if it is named there afterwards.
  void snapshot(const std::string& id, const std::string& parent, Instant at, const Names& added,
                const Names& removed = {}) {
    std::vector<Snapshot>& snapshots = table().metadata.snapshots;
    Snapshot child{.id = id, .at = at};
    if (!parent.empty()) child.parent = parent;
    const auto base = std::ranges::find(snapshots, parent, &Snapshot::id);
    if (base != snapshots.end()) child.files = base->files;
    std::erase_if(child.files,
                  [](const auto& file) { return file.find("/metadata/") != file.npos; });
    for (const std::string& name : removed) std::erase(child.files, path(name));
    for (const std::string& name : added) child.files.push_back(path(name));
    snapshots.push_back(std::move(child));
  }

  // Four snapshots on main, of which the last `young_ones` are young. The third drops a file.
  void line(int young_ones) {
    const auto at = [&](int number) { return number > 4 - young_ones ? young() : old(); };
    snapshot("s1", "", at(1), {"data/p=1/a.parquet", "data/p=1/b.parquet"});
    snapshot("s2", "s1", at(2), {"data/p=2/c.parquet"});
    snapshot("s3", "s2", at(3), {"data/p=1/d.parquet"}, {"data/p=1/a.parquet"});
    snapshot("s4", "s3", at(4), {"data/p=2/e.parquet"});
    ref(main_branch, {"s4"});
  }

  // Of the newest snapshot. An orphan job could take them for old, but expiry may leave them.
  void statistics() {
    Snapshot& snapshot = table().metadata.snapshots.back();
    for (const std::string& name :
         {fmt::format("metadata/{}.stats", snapshot.id),
          fmt::format("metadata/partition-stats-{}.parquet", snapshot.id)}) {
      snapshot.files.push_back(path(name));
      stray(name, std::max(snapshot.at, std::max(cutoff - 12h, now - 8 * one_day + 1h)));
    }
  }

  void strays() {
    stray("data/p=1/stray.parquet", old());
    stray("metadata/stray-m0.avro", old());
    stray("data/p=2/uploading.parquet", cutoff + beside_cutoff);
  }

  void odd_strays() {
    for (const std::string& folder : awkward_folders) stray(folder + "/stray.parquet", old());
    for (const char* name : {"data/_SUCCESS", "_temporary/0/part.parquet",
                             "data/p=1/.a.parquet.crc", "zz/notes.txt"}) {
      stray(name, old());
    }
    stray("data/p=1/just-old.parquet", cutoff - beside_cutoff);
    stray("data/p=1/just-written.parquet", now - 1min);
    stray("metadata/snap-uploading.avro", now - 1min);
    stray(table().metadata.location + "2/data/p=1/sibling.parquet", old());
  }

  void stray(const std::string& name, Instant at) { table().files.push_back({path(name), at}); }
  void ref(const std::string& name, Ref target) { table().metadata.refs[name] = std::move(target); }
  void property(const char* key, const char* value) { table().settings.properties[key] = value; }
  void retain_last(std::int64_t count) { race_.scenario.timeline[0].retain_last = count; }
  sim::TableSpec& table() { return race_.table(); }
  Race race() && { return std::move(race_); }

  static constexpr Instant now = usual_now;
  const Instant cutoff;

 private:
  std::string path(const std::string& name) {
    return absolute_path(name, table().metadata.location);
  }

  Race race_;
  int ticks_ = 0;
};

void plain_line(TableBuilder& table) {
  table.line(1);
  table.strays();
}

// Each ref, and each staged write, is all that keeps some old file.
void every_kind_of_ref(TableBuilder& table) {
  const std::string escaped = awkward_folders[0] + "/a.parquet";
  table.snapshot("s1", "long-gone", table.old(), {escaped, "data/p=1/b.parquet"});
  table.snapshot("s2", "s1", table.old(), {"data/p=1/c.parquet"}, {"data/p=1/b.parquet"});
  table.statistics();
  table.snapshot("tagged", "s2", table.old(), {"data/p=2/d.parquet"}, {"data/p=1/c.parquet"});
  table.statistics();
  table.snapshot("staged", "s2", table.old(), {"data/p=3/e.parquet"});
  table.snapshot("forked", "tagged", table.old(), {awkward_folders[1] + "/f.parquet"});
  table.snapshot("s3", "tagged", table.old(),
                 {awkward_folders[2] + "/g.parquet", awkward_folders[0] + "/a-deletes.parquet"},
                 {"data/p=2/d.parquet"});
  table.snapshot("s4", "s3", table.young(), {awkward_folders[3] + "/h.parquet"});
  table.snapshot("waiting", "s4", table.young(), {"data/p=3/i.parquet"});
  table.ref(main_branch, {"s4"});
  table.ref("audit", {"tagged", RefType::tag});
  table.ref("dev", {"forked"});
  table.strays();
  table.odd_strays();
}

void collection_disabled(TableBuilder& table) {
  plain_line(table);
  table.property(property::gc_enabled, "false");
}

void table_keeps_three(TableBuilder& table) {
  table.line(1);
  table.property(property::min_snapshots, "3");
}

void refs_with_limits(TableBuilder& table) {
  table.line(1);
  table.snapshot("c1", "s1", table.old(), {"data/p=3/f.parquet"});
  table.snapshot("c2", "c1", table.old(), {"data/p=3/g.parquet"}, {"data/p=3/f.parquet"});
  table.snapshot("a1", "s1", table.cutoff - 9 * one_day, {"data/p=4/h.parquet"});
  table.snapshot("a2", "a1", table.cutoff - 8 * one_day, {}, {"data/p=4/h.parquet"});
  table.snapshot("t1", "s1", table.cutoff - 7 * one_day, {"data/p=5/i.parquet"});
  const Duration age = TableBuilder::now - table.cutoff;
  table.ref("by-count", {.snapshot = "c2", .min_snapshots_to_keep = 2});
  table.ref("by-age", {.snapshot = "a2", .max_snapshot_age_ms = in_ms(age + 10 * one_day)});
  table.ref("lasting", {"s2", RefType::tag, in_ms(age + 50 * one_day)});
  table.ref("lapsed", {"t1", RefType::tag, in_ms(age + 6 * one_day)});
}

void rolled_back(TableBuilder& table) {
  table.line(2);
  table.ref(main_branch, {"s2"});
}

// As when somebody undoes a delete by adding the same file again.
void file_restored(TableBuilder& table) {
  table.line(0);
  table.snapshot("s5", "s4", table.young(), {"data/p=1/a.parquet"});
  table.ref(main_branch, {"s5"});
}

void crowded(TableBuilder& table) {
  table.line(1);
  table.table().page_size.reset();
  const Instant at = table.old();
  for (int number = 0; number < 1010; ++number) {
    table.stray(fmt::format("data/p=9/{:04}.parquet", number), at);
  }
}

void random_history(TableBuilder& table, Choices& choices) {
  const std::int64_t count = choices.between(2, 7);
  const std::int64_t old_ones = choices.between(1, count);
  std::string head;
  Names ids;
  Names files;
  for (std::int64_t number = 1; number <= count; ++number) {
    const bool is_aside = number > 1 && choices.one_in(4);
    const std::string folder = choices.one_in(3) ? choices.from(awkward_folders) : "data/p=1";
    const bool deletes_rows = number > 1 && choices.one_in(6);
    const Names removed = number > 1 && choices.one_in(2) ? Names{choices.from(files)} : Names{};
    const std::string parent = is_aside ? choices.from(ids) : head;
    files.push_back(
        fmt::format("{}/f{}{}.parquet", folder, number, deletes_rows ? "-deletes" : ""));
    ids.push_back(fmt::format("s{}", number));
    table.snapshot(ids.back(), parent, number <= old_ones ? table.old() : table.young(),
                   {files.back()}, removed);
    if (choices.one_in(5)) table.statistics();
    if (!is_aside) head = ids.back();
    if (choices.one_in(is_aside ? 2 : 5)) {
      table.ref(fmt::format("r{}", number),
                {ids.back(), choices.one_of({RefType::tag, RefType::branch})});
    }
  }
  table.ref(main_branch, {head});
  table.strays();
  if (choices.one_in(3)) table.odd_strays();
  table.table().page_size = choices.between(2, 9);
}

}  // namespace

std::vector<ServedTable> cleanup_tables(JobKind job, const Settings& settings, Effort effort,
                                        Choices& choices) {
  // Longer than any usual default, so that a job which ignores the cutoff removes too much.
  const Duration age = settings.fixed_age.value_or(7 * one_day + choices.between(0, 600) * 1min);
  std::vector<ServedTable> tables;
  const auto add = [&](std::string title, bool is_raced, const auto& build) {
    TableBuilder table{job, std::move(title), age};
    build(table);
    tables.push_back({std::move(table).race(), is_raced});
  };
  add("One branch, whose last snapshot is young", true, plain_line);
  add("Tags, branches, staged writes and awkward names", true, every_kind_of_ref);
  add("A table with gc.enabled=false", false, collection_disabled);
  add("A quiet table, on which everything is old", false, [](auto& table) { table.line(0); });
  add("A young table", false, [](auto& table) { table.line(4); });
  add("A table with no snapshot", false, [](auto& table) { table.strays(); });
  add("A table that was rolled back", false, rolled_back);
  add("A file that was removed and added again", false, file_restored);
  if (sweeps(job)) add("More orphans than one request can list or delete", false, crowded);
  if (expires(job)) {
    add("A table that keeps three snapshots", false, table_keeps_three);
    add("Refs with limits of their own", false, refs_with_limits);
  }
  if (expires(job) && settings.takes_retain_last) {
    for (const int count : {2, 3}) {
      add(fmt::format("Retaining the last {}", count), count == 2, [&](TableBuilder& table) {
        count == 2 ? plain_line(table) : every_kind_of_ref(table);
        table.retain_last(count);
      });
    }
  }
  const auto level = static_cast<std::size_t>(effort);
  for (int number = 0; number < std::array{4, 16, 96}.at(level); ++number) {
    add(fmt::format("Random history {}", number + 1), number < std::array{0, 3, 16}.at(level),
        [&](TableBuilder& table) { random_history(table, choices); });
  }
  // A client that takes the argument may count on getting it.
  for (ServedTable& table : tables) {
    std::optional<std::int64_t>& retain_last = table.race.scenario.timeline[0].retain_last;
    if (!expires(job) || !settings.takes_retain_last || retain_last) continue;
    retain_last = table.race.table().settings.properties.contains(property::min_snapshots) ? 3 : 1;
  }
  return tables;
}

}  // namespace retsim::client
