version: 1
title: Every rival, on a table with a REST catalog, paged listings and a NULL row
table:
  keep: 7d
  catalog: rest
  page_size: 2
  rows_per_file: 2
  rows: [30d ago, null, {from: 3h ago, to: 1h ago}]
  files: {data/stray-1: 9d ago, data/stray-2: 9d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: branch, name: audit, snapshot: initial}
  - {do: write, branch: audit, job: audited, expect: {rows: 5, refs: [main, audit]}}
  - {do: compact, job: compacted, expect: {rows: 5, says: will rewrite 4 files}}
  - {do: publish, snapshot: audit, job: published, expect: {rows: 6}}
  - {do: overwrite, rows: 10m ago, expect: {rows: 3}}
  - {do: rollback, snapshot: compacted, expect: {rows: 5}}
  - {do: retention, expect: {dropped: [2026-07-11], partitions: ["null", 2026-08-10]}}
  - do: orphan-job
    fault: partial-delete
    expect: {deleted: [data/stray-2], says: [lists a page, which leaves data/stray-1]}
  - {do: untag, name: audit}
  - {at: +1h, do: VACUUM t RETAIN 0 HOURS, job: vacuum, until: compare}
  - {do: resume, job: vacuum, fault: unreadable, expect: {outcome: failed, deleted: []}}
  - {do: read, expect: {outcome: failed}}
  - {do: settle}
  - {do: read, expect: {outcome: done, rows: 1}}
