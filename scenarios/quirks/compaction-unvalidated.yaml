version: 1
title: Compaction brings back the rows that retention has just dropped
table:
  keep: 7d
  rows: [2026-07-01T12:00Z]
timeline:
  - {at: 2026-08-10T12:00Z, do: compact, job: compactor, until: commit}
  - {do: retention}
  - {do: resume, job: compactor}
