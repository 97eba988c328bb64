version: 1
title: VACUUM deletes a file that retention marked for the backup
table:
  keep: 1d
  backup: true
  rows: [2026-07-30T12:00Z]
timeline:
  - {at: 2026-08-02T00:00Z, do: retention}
  - {at: 2026-08-10T12:00Z, do: VACUUM t}
