version: 1
title: RETAIN 0 HOURS leaves one snapshot, with every row
timeline:
  - {at: 2026-08-10T09:00Z, do: write, job: S1}
  - {at: +1h, do: write, job: S2}
  - {at: +1h, do: write, job: S3}
  - at: +1h
    do: VACUUM t RETAIN 0 HOURS
    expect: {snapshots: [S3], rows: 3, deleted: [metadata/snap-S1, metadata/snap-S2]}
  - {do: read, expect: {outcome: done}}
