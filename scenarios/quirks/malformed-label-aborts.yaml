version: 1
title: One malformed label keeps every old partition
table:
  keep: 1d
  labels: [2024-01-01, latest]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
