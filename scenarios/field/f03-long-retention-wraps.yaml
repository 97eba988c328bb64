version: 1
title: A very long retention deletes nothing
# After https://github.com/ClickHouse/ClickHouse/issues/101763.
table:
  keep: 100 years
  rows: [2026-04-01T00:00Z]
timeline:
  - {at: 2026-04-04T00:00Z, do: retention, expect: {promise: 1926-01-01T00:00Z, rows: 1}}
  - {do: set, keep: 2147483647 years}
  - {do: retention, expect: {promise: 0001-01-01T00:00Z, rows: 1}}
