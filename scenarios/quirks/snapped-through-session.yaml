version: 1
title: A session in Los Angeles moves the snapped cutoff by seven hours
session_zone: America/Los_Angeles
table:
  keep: 1h
  zone: Asia/Kolkata
  rows: [2024-06-01T11:59Z]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
