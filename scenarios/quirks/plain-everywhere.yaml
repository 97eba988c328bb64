version: 1
title: An hour off the clock face is the hour that Berlin skips
table:
  keep: 1h
  zone: Europe/Berlin
  labels: [2024-03-31-01, 2024-03-31-03]
timeline:
  - {at: 2024-03-31T01:00Z, do: retention}
