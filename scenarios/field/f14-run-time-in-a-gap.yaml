version: 1
title: A daily run at 02:30 meets the day that has no 02:30
# Adapted from https://github.com/rundeck/rundeck/issues/6879 and
# https://github.com/apache/airflow/issues/38098.
zone: America/Chicago
tables:
  - name: late
    keep: 7d
    zone: America/Chicago
    labels: &labels [2024-03-02, 2024-03-03, 2024-03-04, 2024-03-05]
  - {name: skipping, keep: 7d, zone: America/Chicago, labels: *labels}
timeline:
  - at: 2024-03-09 02:30
    do: retention
    table: late
    every: 1d
    through: 2024-03-11 12:00
    expect:
      ran_at: [2024-03-09T08:30Z, 2024-03-10T08:00Z, 2024-03-11T07:30Z]
      dropped: [2024-03-02, 2024-03-03]
  - do: retention
    table: skipping
    every: 1d
    through: 2024-03-11 12:00
    skipped_hour: skip
    expect:
      ran_at: [2024-03-09T08:30Z, 2024-03-11T07:30Z]
      dropped: [2024-03-02, 2024-03-03]
expect: {says: retention misses a run}
