version: 1
title: It is tomorrow in UTC, but not yet in Los Angeles
table:
  keep: 1d
  zone: America/Los_Angeles
  labels: [2024-05-31]
timeline:
  - {at: 2024-06-02T02:00Z, do: retention}
