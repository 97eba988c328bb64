version: 1
title: A monthly table with a backup is never trimmed
table:
  keep: 1 month
  backup: true
  rows: [2024-01-15T00:00Z]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
