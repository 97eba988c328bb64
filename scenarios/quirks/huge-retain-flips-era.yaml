version: 1
title: Asked to keep everything, VACUUM expires all history
table:
  snapshots: [{id: S1, at: 1h ago}, {id: S2, at: 30m ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t RETAIN 99999999 HOURS}
