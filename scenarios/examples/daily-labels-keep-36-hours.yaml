version: 1
title: At 12:01 a one-day policy keeps 36 hours of daily labels
table:
  keep: 1d
  labels: [2024-05-30, 2024-05-31, 2024-06-01, 2024-06-02]
timeline:
  - at: 2024-06-02T12:01Z
    do: retention
    expect: {promise: 2024-06-01T00:00Z, partitions: [2024-06-01, 2024-06-02]}
