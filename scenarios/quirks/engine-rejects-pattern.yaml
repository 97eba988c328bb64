version: 1
title: The validator takes a pattern on which Spark throws at every run
table:
  keep: 1d
  pattern: uuuu-MM-dd
  labels: [2024-01-01]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
