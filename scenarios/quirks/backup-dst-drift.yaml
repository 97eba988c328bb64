version: 1
title: After a day of 23 hours, March 9 goes without a backup
table:
  keep: 1d
  zone: America/Los_Angeles
  backup: true
  labels: [2024-03-09, 2024-03-10]
timeline:
  - {at: 2024-03-11T07:30Z, do: retention}
