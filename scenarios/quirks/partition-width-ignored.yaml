version: 1
title: A cutoff by days splits a partition by months
table:
  keep: 1d
  width: month
  rows: [2024-06-01T12:00Z, 2024-06-10T12:00Z]
timeline:
  - {at: 2024-06-10T13:00Z, do: retention}
