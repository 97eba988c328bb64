version: 1
title: Thirty days in Los Angeles, where it is still January 31
zone: America/Los_Angeles
tables:
  - name: labelled
    keep: 30d
    zone: America/Los_Angeles
    labels: [2023-12-31, 2024-01-01, 2024-01-31]
  - name: timestamped
    keep: 30d
    zone: America/Los_Angeles
    rows: [2023-12-31T23:59Z, 2024-01-01T00:00Z, 2024-01-01T08:00Z]
timeline:
  - at: 2024-01-31 18:00
    do: retention
    table: labelled
    expect: {promise: 2024-01-01T08:00Z, cutoff_label: 2024-01-01, dropped: [2023-12-31]}
  # The promise falls inside a UTC partition, so the whole of that one stays.
  - do: retention
    table: timestamped
    expect: {promise: 2024-01-01T08:00Z, cutoff: 2024-01-01T00:00Z, dropped: [2023-12-31]}
