version: 1
title: All three features together for a year, at a time that one day skips
zone: Europe/Berlin
table:
  keep: 30d
  zone: Europe/Berlin
  pattern: yyyy-MM-dd
timeline:
  - {at: 2024-01-01 01:00, do: write, every: 1d, through: 2024-12-31 23:00}
  - {at: 2024-01-01 02:30, do: retention, every: 1d, through: 2024-12-31 23:00}
  - {at: 2024-01-01 04:00, do: VACUUM t, every: 1d, through: 2024-12-31 23:00}
  - {at: 2024-01-01 05:00, do: maintain, every: 1d, through: 2024-12-31 23:00}
expect: {rows: 31, outcome: done}
