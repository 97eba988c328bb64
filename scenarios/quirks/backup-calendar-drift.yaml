version: 1
title: February is shorter than an average month, so January goes without a backup
table:
  keep: 1 month
  backup: true
  pattern: yyyy-MM
  labels: [2024-01, 2024-02]
timeline:
  - {at: 2024-03-01T00:00Z, do: retention}
