# After https://github.com/apache/iceberg-python/issues/954: a delete takes NULL rows with it.
version: 1
title: Retention keeps a row whose time is NULL
table:
  keep: 7d
  rows: [2026-07-01T12:00Z, null, 2026-08-09T12:00Z]
timeline:
  - {at: 2026-08-10T12:00Z, do: retention, expect: {dropped: [2026-07-01], rows: 2}}
