version: 1
title: One table's orphans are another's data
tables:
  - {name: a, location: /shared, rows: [10d ago]}
  - {name: b, location: /shared}
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job, table: b}
