version: 1
title: Out of quota, expiry fails first and no orphan goes
table:
  quota: 1
  snapshots: [{id: S1, at: 9d ago}, {id: S2, at: 8d ago}]
  files: {data/stray: 9d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES}
