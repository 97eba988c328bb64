version: 1
title: A clone expires a snapshot, and deletes a file that its source still needs
tables:
  - name: source
    snapshots: [{id: S1, at: 10d ago, files: [data/a]}]
  - name: clone
    snapshots:
      - {id: C1, at: 9d ago, files: [/db/source/data/a]}
      - {id: C2, at: 8d ago, files: [data/b]}
timeline:
  - at: 2026-08-10T12:00Z
    do: VACUUM clone
    expect: {deleted: [/db/source/data/a], violation: snapshots-readable}
  - {do: read, table: source, expect: {outcome: failed}}
