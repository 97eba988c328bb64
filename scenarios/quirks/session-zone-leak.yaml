version: 1
title: A session in Los Angeles moves the cutoff past every row
session_zone: America/Los_Angeles
table:
  keep: 1h
  rows: [2024-06-01T11:59Z]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
