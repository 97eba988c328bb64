version: 1
title: A cutoff in the repeated hour becomes the earlier instant
session_zone: America/Los_Angeles
table:
  snapshots: [{id: S1, at: 2024-11-03T09:00Z}, {id: S2, at: 2024-11-04T00:00Z}]
timeline:
  - {at: 2024-11-04T09:30Z, do: VACUUM t RETAIN 24 HOURS}
