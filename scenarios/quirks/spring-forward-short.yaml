version: 1
title: The hour that Los Angeles skips counts as kept
table:
  keep: 1h
  zone: America/Los_Angeles
  labels: [2024-03-10-01, 2024-03-10-03]
timeline:
  - {at: 2024-03-10T10:00Z, do: retention}
