# After https://github.com/duckdb/ducklake/issues/1472: a delete succeeds, and its rows stay.
version: 1
title: Compaction rewrites the partition that retention is about to drop
table:
  keep: 7d
  rows: [2026-07-01T12:00Z, 2026-07-01T13:00Z, 2026-08-09T12:00Z]
timeline:
  - {at: 2026-08-10T12:00Z, do: retention, job: retention, until: commit}
  - {do: compact, expect: {outcome: done, rows: 3}}
  - {at: +1m, do: VACUUM t RETAIN 0 HOURS, expect: {expired: [initial]}}
  - do: resume
    job: retention
    expect: {outcome: done, says: another commit came first, dropped: [2026-07-01], rows: 1}
  - {do: read, expect: {outcome: done}}
