version: 1
title: From a table's second run on, a running job blocks nothing
timeline:
  - {at: 2026-01-10T00:00Z, do: maintain}
  - {at: +25h, do: maintain, until: list}
  - {at: +1m, do: analyze}
