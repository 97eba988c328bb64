version: 1
title: A clock that is an hour ahead deletes a day early
skew_bound: 10m
table:
  keep: 1d
  labels: [2024-06-01, 2024-06-02]
timeline:
  - at: 2024-06-02T23:30Z
    do: retention
    skew: 1h
    expect: {dropped: [2024-06-01], violation: never-delete-early}
