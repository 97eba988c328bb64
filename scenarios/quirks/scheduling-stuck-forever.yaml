version: 1
title: A scheduler dies holding its claim
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze}
  - {do: schedule, until: launch, fault: crash}
  - {do: settle}
