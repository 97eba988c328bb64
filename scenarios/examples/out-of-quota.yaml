version: 1
title: Out of quota, removing orphans makes the room that expiry needs
table:
  quota: 4
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a]}
    - {id: S2, at: 8d ago, files: [data/b]}
  files: {data/stray-1: 9d ago, data/stray-2: 9d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: write, expect: {outcome: failed}}
  - {do: VACUUM t, expect: {outcome: failed, deleted: []}}
  - do: VACUUM t REMOVE ORPHAN FILES
    expect: {deleted: [data/stray-1, data/stray-2, data/a], snapshots: [S2]}
  - {do: write, expect: {outcome: done}}
