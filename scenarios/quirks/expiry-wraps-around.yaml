version: 1
title: A hundred years do not fit in 32 bits of seconds
table:
  keep: 100y
  rows: [2026-04-01T00:00Z]
timeline:
  - {at: 2026-04-04T00:00Z, do: retention}
