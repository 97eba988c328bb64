version: 1
title: Under a versions-only policy a staged snapshot goes after a minute
table:
  versions: 5
  snapshots: [{id: S1, at: 2026-08-09T00:00Z}]
timeline:
  - {at: 2026-08-10T11:59Z, do: write, job: W, staged: true}
  - {at: +1m, do: VACUUM t}
