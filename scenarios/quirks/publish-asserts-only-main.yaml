version: 1
title: Expiry removes a staged write and its file while the write is being published
table:
  catalog: rest
  snapshots:
    - {id: S1, at: 10d ago, files: [data/a]}
    - {id: staged, at: 9d ago, files: [data/a, data/b]}
    - {id: S2, at: 5d ago, parent: S1, files: [data/a, data/c]}
timeline:
  - {at: 2026-08-10T12:00Z, do: publish, snapshot: staged, job: publisher, until: commit}
  - {do: expiry-call, older_than: 7d ago}
  - {do: resume, job: publisher}
