version: 1
title: Yesterday's label ends in -07:00, which sorts before the cutoff's Z
table:
  keep: 1d
  zone: America/Los_Angeles
  pattern: yyyy-MM-ddXXX
  rows: [2024-06-01T19:00Z]
timeline:
  - {at: 2024-06-02T19:00Z, do: retention}
