version: 1
title: Keeping 25 hours deletes more than keeping 24
table:
  keep: 24h
  labels: [2024-06-01-10]
timeline:
  - {at: 2024-06-02T12:00Z, do: retention}
