version: 1
title: The backup cuts at midnight in Los Angeles, inside a UTC partition
table:
  keep: 30d
  zone: America/Los_Angeles
  backup: true
  rows: [2023-12-31T12:00Z, 2024-01-01T04:00Z]
timeline:
  - {at: 2024-02-01T02:00Z, do: retention}
