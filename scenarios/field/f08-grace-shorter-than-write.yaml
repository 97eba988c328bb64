version: 1
title: A 26-hour write survives a 72-hour grace, but not a 24-hour one
# After https://github.com/StarRocks/starrocks/pull/77443 and
# https://github.com/apache/iceberg/issues/4194.
tables: [{name: a}, {name: b}, {name: c}]
timeline:
  - {at: 2026-08-09T00:00Z, do: write, table: a, job: wa, until: load}
  - {do: write, table: b, job: wb, until: load}
  - {do: write, table: c, job: wc, until: load}
  - {at: +25h, do: VACUUM a REMOVE ORPHAN FILES RETAIN 24 HOURS}
  - {do: VACUUM b REMOVE ORPHAN FILES RETAIN 3 HOURS, expect: {outcome: refused}}
  - {do: orphan-call, table: b, older_than: +365d, expect: {outcome: refused}}
  - {do: VACUUM c REMOVE ORPHAN FILES RETAIN 72 HOURS, expect: {outcome: done, deleted: []}}
  - {at: +1h, do: resume, job: wa, expect: {violation: snapshots-readable}}
  - {do: resume, job: wb}
  - {do: resume, job: wc}
