# After https://github.com/apache/druid/issues/6816: what a cleanup has chosen comes back into use.
version: 1
title: A rollback to the snapshot that expiry has chosen makes it plan again
table:
  snapshots:
    - {id: S1, at: 10d ago, files: [data/a]}
    - {id: S2, at: 5d ago, files: [data/b]}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, job: vacuum, until: commit}
  - {do: rollback, snapshot: S1}
  - {do: resume, job: vacuum, expect: {outcome: done, expired: [S2], deleted: [data/b]}}
  - {do: read, expect: {outcome: done, snapshots: [S1]}}
