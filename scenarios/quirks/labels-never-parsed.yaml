version: 1
title: A malformed label sorts before the cutoff
table:
  keep: 1d
  labels: [2023-24-02]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
