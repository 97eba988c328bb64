version: 1
title: The backup takes 2358 BC for the year 2358, and marks a partition that stays
table:
  keep: 1600000d
  backup: true
  labels: [2024-01-01]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
