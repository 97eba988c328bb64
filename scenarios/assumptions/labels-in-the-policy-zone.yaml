version: 1
title: Labels written in one zone and trimmed in another go early
table:
  keep: 1d
  zone: America/Los_Angeles
  labels: [2024-06-01, 2024-06-02]
timeline:
  - {at: 2024-06-02T16:00Z, do: set, zone: Asia/Tokyo}
  - {do: retention, expect: {dropped: [2024-06-01], violation: never-delete-early}}
