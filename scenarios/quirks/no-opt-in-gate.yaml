version: 1
title: VACUUM runs on a table that has not opted in
table:
  properties: {openhouse.vacuum.enabled: null}
  snapshots: [{id: S1, at: 9d ago}, {id: S2, at: 8d ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t}
