version: 1
title: A job dies, and its operation never times out
timeline:
  - {at: 2026-01-10T00:00Z, do: maintain, fault: crash}
  - {at: +7h, do: analyze}
