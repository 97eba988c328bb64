version: 1
title: A writer that sees a timeout deletes nothing, and orphan removal sorts it out
# After https://github.com/duckdb/duckdb-iceberg/pull/1120. Under
# --variant cleanup-after-unknown-commit, the writer makes its own snapshot unreadable.
tables: [{name: applied}, {name: lost}]
timeline:
  - {at: 2026-08-01T00:00Z, do: write, table: applied, job: S2, fault: lost-reply}
  - {do: write, table: lost, job: twin, fault: lost-request}
  - {at: +4d, do: VACUUM applied REMOVE ORPHAN FILES, expect: {deleted: [], snapshots: [S2]}}
  - do: VACUUM lost REMOVE ORPHAN FILES
    expect: {deleted: [data/p=2026-08-01/twin, metadata/snap-twin], snapshots: []}
  - {do: read, table: applied, expect: {outcome: done}}
