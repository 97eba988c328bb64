version: 1
title: Yesterday goes as soon as its first row is a day old
table:
  keep: 1d
  labels: [2024-06-01]
timeline:
  - {at: 2024-06-02T01:00Z, do: retention}
