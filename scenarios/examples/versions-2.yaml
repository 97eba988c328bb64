version: 1
title: A history of two versions keeps exactly two, at any age
table:
  versions: 2
  snapshots:
    - {id: S1, at: 10d ago}
    - {id: S2, at: 9d ago}
    - {id: S3, at: 2h ago}
    - {id: S4, at: 1h ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, expect: {snapshots: [S3, S4]}}
  - {at: +30d, do: VACUUM t, expect: {snapshots: [S3, S4]}}
