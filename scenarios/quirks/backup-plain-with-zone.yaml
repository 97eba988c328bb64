version: 1
title: The backup counts the hour that Los Angeles skips, and the delete does not
table:
  keep: 1h
  zone: America/Los_Angeles
  backup: true
  labels: [2024-03-10-00, 2024-03-10-01]
timeline:
  - {at: 2024-03-10T10:00Z, do: retention}
