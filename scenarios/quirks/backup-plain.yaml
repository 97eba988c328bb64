version: 1
title: The backup counts the hour that Berlin skips, and the delete does not
table:
  keep: 1h
  zone: Europe/Berlin
  backup: true
  labels: [2024-03-31-00, 2024-03-31-01]
timeline:
  - {at: 2024-03-31T01:00Z, do: retention}
