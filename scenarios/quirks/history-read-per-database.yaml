version: 1
title: Each database costs three more queries
tables: [{name: a, database: sales}, {name: b, database: logs}]
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze}
