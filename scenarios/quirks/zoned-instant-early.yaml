version: 1
title: In Kolkata the cutoff lands four hours after the run
table:
  keep: 1h
  zone: Asia/Kolkata
  rows: [2024-06-01T11:59Z]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
