version: 1
title: A NULL row goes with the expired partition that shares its manifest
table:
  keep: 7d
  rows: [2026-07-01T12:00Z, null]
timeline:
  - {at: 2026-08-10T12:00Z, do: retention}
