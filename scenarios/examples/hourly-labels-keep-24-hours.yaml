version: 1
title: At 12:01 a one-day policy keeps 24 hours of hourly labels
table:
  keep: 1d
  pattern: yyyy-MM-dd-HH
  rows: {from: 2024-06-01T10:00Z, to: 2024-06-02T12:00Z, every: 1h}
timeline:
  - at: 2024-06-02T12:01Z
    do: retention
    expect: {promise: 2024-06-01T12:00Z, dropped: [2024-06-01-10, 2024-06-01-11], rows: 25}
