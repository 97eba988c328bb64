version: 1
title: After its commit, expiry cannot read the current snapshot, and deletes a file of it
table:
  snapshots:
    - {id: S1, at: 10d ago, files: [data/a]}
    - {id: S2, at: 5d ago, files: [data/a, data/b]}
timeline:
  - {at: 2026-08-10T12:00Z, do: expiry-call, older_than: 7d ago, fault: unreadable}
