version: 1
title: With expiry unable to start, orphans are deleted before the command is refused
table:
  properties: {history.expire.min-snapshots-to-keep: many}
  snapshots: [{id: S1, at: 9d ago}]
  files: {data/stray: 9d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES}
