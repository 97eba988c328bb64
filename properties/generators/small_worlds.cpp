#include "properties/generators/small_worlds.hpp"

#include <array>

#include "sim/scenario/file_format.hpp"

namespace retsim {
namespace {

constexpr const char* tag_and_writers = R"(
title: two writers, VACUUM and a tag
explore: {faults: [crash, lost-reply, lost-request, failed-delete], longest_write: 23h}
table:
  properties: {maintenance.optimizer.ofd.enabled: null}
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a, metadata/snap-S1]}
    - {id: S2, at: 8d ago, files: [data/b, metadata/snap-S2]}
  files: {data/stray: 9d ago}
timeline:
  - {at: 2024-06-10T00:00Z, do: write, job: w1}
  - {do: write, job: w2}
  - {do: tag, name: v1, snapshot: S1, job: owner}
  - {do: VACUUM t REMOVE ORPHAN FILES, job: vacuum}
)";

constexpr const char* two_cleanups = R"(
title: a slow writer, VACUUM and the orphan job
explore: {faults: [crash, failed-read, lost-reply], longest_write: 23h}
table:
  properties: {maintenance.optimizer.ofd.enabled: null}
  snapshots: [{id: S1, at: 9d ago, files: [data/a, metadata/snap-S1]}]
timeline:
  - {at: 2024-06-10T00:00Z, do: write, job: writer}
  - {at: +23h, do: orphan-job, ttl: 1d, job: orphans}
  - {at: +2h, do: VACUUM t RETAIN 0 HOURS, job: vacuum}
)";

constexpr const char* retention_and_edit = R"(
title: retention with a backup, a late row, a policy edit and VACUUM
explore: {faults: [crash, lost-reply], longest_write: 23h}
table:
  keep: 1d
  backup: true
  labels: [2024-06-07, 2024-06-08, 2024-06-09]
  properties: {maintenance.optimizer.ofd.enabled: null}
timeline:
  - {at: 2024-06-10T12:00Z, do: retention, job: retention}
  - {do: write, labels: 2024-06-07, job: writer}
  - {do: set, keep: 2d, job: owner}
  - {at: +1m, do: VACUUM t RETAIN 0 HOURS, job: vacuum}
)";

constexpr const char* two_analyzers = R"(
title: two analyzers, a scheduler and a crash
explore: {faults: [crash, refused-launch, lost-reply, lost-request, failed-job]}
timeline:
  - {at: 2024-06-10T00:00Z, do: analyze, job: a1}
  - {do: analyze, job: a2}
  - {do: schedule, job: s1}
  - {at: +7h, do: analyze, job: a3}
  - {do: schedule, job: s2}
)";

constexpr const char* opt_out_and_breaker = R"(
title: an opt-out and a fifth failure while analyzers run
explore: {faults: [crash, failed-job]}
table:
  history:
    - {id: f1, status: FAILED, at: 8h ago}
    - {id: f2, status: FAILED, at: 6h ago}
    - {id: f3, status: FAILED, at: 4h ago}
    - {id: f4, status: FAILED, at: 2h ago}
timeline:
  - {at: 2024-06-10T00:00Z, do: analyze, job: a1}
  - {do: schedule, job: s1}
  - {at: +2h, do: analyze, job: a2}
  - {do: set, properties: {maintenance.optimizer.ofd.enabled: false}, job: out}
  - {do: set, properties: {maintenance.optimizer.ofd.enabled: true}, job: in}
)";

constexpr const char* all_three = R"(
title: a writer, retention, VACUUM, the analyzer and its job together
explore: {faults: [crash, lost-reply, failed-read], longest_write: 23h}
table:
  keep: 1d
  backup: true
  rows: [2024-06-01T12:00Z]
timeline:
  - {at: 2024-06-10T12:00Z, do: retention, job: retention}
  - {do: write, job: writer}
  - {do: analyze, job: analyzer}
  - {do: schedule, job: scheduler}
  - {at: +1m, do: VACUUM t RETAIN 0 HOURS, job: vacuum}
)";

constexpr const char* two_expiries = R"(
title: VACUUM, the expiry job with a cap, a staged write and a tag that comes and goes
explore: {faults: [crash, conflict, lost-reply], longest_write: 23h}
table:
  versions: 2
  properties: {maintenance.optimizer.ofd.enabled: null}
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a]}
    - {id: S2, at: 2d ago, files: [data/a, data/b]}
    - {id: S3, at: 1d ago, files: [data/b]}
timeline:
  - {at: 2024-06-10T00:00Z, do: VACUUM t, job: vacuum}
  - {do: expiry-job, job: expiry}
  - {do: write, staged: true, job: stager}
  - {do: tag, name: v1, snapshot: S1, job: tagger}
  - {do: untag, name: v1, job: untagger}
)";

constexpr const char* rollback_and_refs = R"(
title: VACUUM, a rollback, a tag and a branch through a REST catalog
explore: {faults: [unreadable, lost-reply, partial-delete]}
table:
  catalog: rest
  properties: {maintenance.optimizer.ofd.enabled: null, history.expire.min-snapshots-to-keep: 2}
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a, data/b]}
    - {id: S2, at: 8d ago, files: [data/c]}
    - {id: S3, at: 7d ago, files: [data/b, data/c]}
timeline:
  - {at: 2024-06-10T00:00Z, do: VACUUM t, job: vacuum}
  - {do: rollback, snapshot: S1, job: owner}
  - {do: tag, name: v1, snapshot: S1, job: tagger}
  - {do: branch, name: audit, snapshot: S2, job: brancher}
)";

constexpr const char* publish_and_branch = R"(
title: VACUUM, a publish and a write to a branch through a REST catalog
explore: {faults: [unreadable, lost-reply, crash], longest_write: 23h}
table:
  catalog: rest
  properties: {maintenance.optimizer.ofd.enabled: null}
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a]}
    - {id: staged, at: 8d ago, files: [data/a, data/b]}
    - {id: S2, at: 7d ago, parent: S1, files: [data/a, data/c]}
  refs: {audit: {snapshot: S2, type: branch}}
timeline:
  - {at: 2024-06-10T00:00Z, do: VACUUM t, job: vacuum}
  - {do: publish, snapshot: staged, job: publisher}
  - {do: write, branch: audit, job: writer}
)";

constexpr const char* compaction_and_retention = R"(
title: compaction, retention, an overwrite and a NULL row
explore: {faults: [lost-reply, crash, partial-delete], longest_write: 23h}
table:
  keep: 1d
  rows: [9d ago, null, 2h ago, 1h ago]
  properties: {maintenance.optimizer.ofd.enabled: null}
timeline:
  - {at: 2024-06-10T12:00Z, do: compact, job: compactor}
  - {do: retention, job: retention}
  - {do: overwrite, rows: 3h ago, job: overwriter}
)";

constexpr const char* paged_listing = R"(
title: a paged listing, compaction and a rollback
explore: {faults: [partial-delete, unreadable], longest_write: 23h}
table:
  page_size: 2
  properties: {maintenance.optimizer.ofd.enabled: null}
  snapshots: [{id: S1, at: 9d ago, files: [data/a]}, {id: S2, at: 8d ago, files: [data/a, data/m]}]
  files: {data/b: 9d ago, data/z: 9d ago}
timeline:
  - {at: 2024-06-10T00:00Z, do: orphan-job, job: orphans}
  - {do: compact, job: compactor}
  - {do: rollback, snapshot: S1, job: owner}
)";

constexpr const char* two_tables = R"(
title: three analyzers and two schedulers on two tables
explore: {faults: [crash, refused-launch, lost-reply, failed-job]}
tables: [{name: a}, {name: b}]
timeline:
  - {at: 2024-06-10T00:00Z, do: analyze, job: a1}
  - {do: analyze, job: a2}
  - {do: analyze, job: a3}
  - {do: schedule, job: s1}
  - {do: schedule, job: s2}
)";

constexpr const char* three_writers = R"(
title: three writers, retention and VACUUM
explore: {faults: [crash, lost-reply], longest_write: 23h}
table:
  keep: 1d
  rows: [9d ago]
  properties: {maintenance.optimizer.ofd.enabled: null}
timeline:
  - {at: 2024-06-10T12:00Z, do: write, job: w1}
  - {do: write, job: w2}
  - {do: write, job: w3}
  - {do: retention, job: retention}
  - {at: +1m, do: VACUUM t RETAIN 0 HOURS, job: vacuum}
)";

constexpr int too_large = -1;

struct Recipe {
  const char* text;
  InvariantSet invariants;
  std::array<int, 3> faults_by_effort;
};

}  // namespace

std::vector<SmallWorld> small_worlds(Effort effort) {
  using enum Invariant;
  const InvariantSet files{snapshots_readable, history_kept, garbage_collected};
  const InvariantSet rows{never_delete_early, whole_partitions, bounded_over_retention,
                          backup_covers_delete, snapshots_readable};
  const InvariantSet commits{commits_kept, snapshots_readable, history_kept};
  const InvariantSet rewrites{commits_kept, never_delete_early};
  const InvariantSet operations{one_live_operation, cadence_respected, eventually_maintained};
  const InvariantSet everything{never_delete_early,   backup_covers_delete, snapshots_readable,
                                history_kept,         garbage_collected,    one_live_operation,
                                eventually_maintained};
  const std::vector<Recipe> recipes{{publish_and_branch, commits, {3, 6, 8}},
                                    {rollback_and_refs, commits, {3, 6, 8}},
                                    {compaction_and_retention, rewrites, {3, 6, 8}},
                                    {paged_listing, files, {3, 6, 8}},
                                    {two_cleanups, files, {4, 6, 8}},
                                    {tag_and_writers, files, {2, 6, 8}},
                                    {two_analyzers, operations, {4, 6, 8}},
                                    {opt_out_and_breaker, operations, {3, 6, 8}},
                                    {retention_and_edit, rows, {2, 6, 8}},
                                    {two_expiries, files, {1, 4, 8}},
                                    {two_tables, operations, {1, 4, 8}},
                                    {all_three, everything, {0, 1, 4}},
                                    {three_writers, commits, {too_large, 0, 1}}};
  std::vector<SmallWorld> worlds;
  for (const Recipe& recipe : recipes) {
    sim::Scenario scenario =
        sim::read_scenario(std::string{"version: 1"} + recipe.text, "built in");
    sim::Exploration bounds = scenario.exploration.value_or(sim::Exploration{});
    bounds.max_faults = recipe.faults_by_effort.at(static_cast<std::size_t>(effort));
    if (bounds.max_faults == too_large) continue;
    bounds.max_states = 10'000'000;
    scenario.exploration = bounds;
    worlds.push_back({recipe.invariants, std::move(scenario)});
  }
  return worlds;
}

}  // namespace retsim
