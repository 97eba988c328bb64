version: 1
title: Retention fails on the day that Santiago has no midnight
table:
  keep: 1d
  zone: America/Santiago
  labels: [2024-09-01]
timeline:
  - {at: 2024-09-08T12:00Z, do: retention}
