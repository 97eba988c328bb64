version: 1
title: Eight hours of failures stop a table for good
timeline:
  - {at: 2026-01-10T00:00Z, do: maintain, fault: failed-job, every: 2h, through: +8h}
  - {at: +9h, do: settle}
