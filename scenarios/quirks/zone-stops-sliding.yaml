version: 1
title: Naming UTC turns a 24-hour window into a 36-hour one
table:
  keep: 1d
  zone: UTC
  pattern: yyyy-MM-dd-HH
  labels: [2024-06-01-06]
timeline:
  - {at: 2024-06-02T12:01Z, do: retention}
