version: 1
title: A pending row still carries the table's former database
table:
  operations: [{status: PENDING, created_at: 1h ago, database: former}]
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze, database: db}
