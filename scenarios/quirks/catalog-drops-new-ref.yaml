version: 1
title: A tag lands just before expiry commits, and the REST catalog removes it with its snapshot
table:
  catalog: rest
  snapshots:
    - {id: S1, at: 10d ago, files: [data/a]}
    - {id: S2, at: 5d ago, files: [data/b]}
timeline:
  - {at: 2026-08-10T12:00Z, do: expiry-call, older_than: 7d ago, job: expiry, until: commit}
  - {do: tag, name: audit, snapshot: S1}
  - {do: resume, job: expiry}
