version: 1
title: September 8 has no midnight in Santiago
# Adapted from https://github.com/pgpartman/pg_partman/issues/367.
table:
  keep: 1d
  zone: America/Santiago
  labels: [2024-09-06, 2024-09-07, 2024-09-08, 2024-09-09]
timeline:
  - at: 2024-09-08T12:00Z
    do: retention
    expect: {promise: 2024-09-07T04:00Z, dropped: [2024-09-06]}
  - at: 2024-09-09T12:00Z
    do: retention
    expect: {promise: 2024-09-08T04:00Z, dropped: [2024-09-07]}
