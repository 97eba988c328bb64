version: 1
title: A staged write is published while expiry has chosen it, and its file stays
table:
  snapshots:
    - {id: S1, at: 10d ago, files: [data/a]}
    - {id: staged, at: 9d ago, files: [data/a, data/b]}
    - {id: S2, at: 5d ago, parent: S1, files: [data/a, data/c]}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, job: vacuum, until: commit}
  - {do: publish, snapshot: staged, expect: {outcome: done}}
  - {do: resume, job: vacuum, expect: {outcome: done, expired: [S1, staged, S2], deleted: []}}
  - {do: read, expect: {outcome: done}}
