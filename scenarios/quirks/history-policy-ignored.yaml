version: 1
title: The policy keeps two versions, and Iceberg's default keeps one
table:
  versions: 2
  snapshots: [{id: S1, at: 9d ago}, {id: S2, at: 8d ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t}
