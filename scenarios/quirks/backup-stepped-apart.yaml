version: 1
title: Around a clock change the backup and the delete step back differently
table:
  keep: 1h
  zone: Antarctica/Troll
  backup: true
  labels: [2024-10-27-00, 2024-10-27-01, 2024-10-27-02]
timeline:
  - {at: 2024-10-27T01:30Z, do: retention}
