version: 1
title: A table is maintained once, ever
timeline:
  - {at: 2026-01-10T00:00Z, do: maintain}
  - {at: +365d, do: analyze}
