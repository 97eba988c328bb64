version: 1
title: On New Year's Day, today's label sorts before yesterday's
table:
  keep: 1d
  pattern: MM-dd-yyyy
  rows: [2024-01-01T11:00Z]
timeline:
  - {at: 2024-01-01T12:00Z, do: retention}
