version: 1
title: A cutoff in true time meets a column of Los Angeles clock readings
table:
  keep: 1h
  zone: America/Los_Angeles
  column: wall-clock
  rows: [2024-06-01T11:59Z]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
