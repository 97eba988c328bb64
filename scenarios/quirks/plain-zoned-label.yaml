version: 1
title: An hour off the clock face is the hour that Los Angeles skips
table:
  keep: 1h
  zone: America/Los_Angeles
  labels: [2024-03-10-01, 2024-03-10-03]
timeline:
  - {at: 2024-03-10T10:00Z, do: retention}
