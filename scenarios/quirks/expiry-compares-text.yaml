version: 1
title: An expired snapshot spells a live file's path another way
table:
  location: s3://lake/t
  snapshots:
    - {id: S1, at: 10d ago, files: ["s3a://lake/t/data/a"]}
    - {id: S2, at: 9d ago, files: [data/a]}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t}
