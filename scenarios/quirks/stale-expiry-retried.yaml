version: 1
title: A tag arrives between expiry's choice and its commit
table:
  snapshots: [{id: S1, at: 9d ago}, {id: S2, at: 8d ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, job: vacuum, until: commit}
  - {do: tag, name: audit, snapshot: S1}
  - {do: resume, job: vacuum}
