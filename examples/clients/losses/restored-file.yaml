version: 1
title: A file was deleted from the table, and then added again
table:
  location: s3://lake/db/t
  catalog: rest
  snapshots:
    - {id: s1, at: 30d ago, files: [data/a.parquet, data/b.parquet]}
    - {id: s2, at: 29d ago, files: [data/b.parquet]}
    - {id: s3, at: 1d ago, files: [data/a.parquet, data/b.parquet]}
timeline:
  - {at: 2026-06-15T00:00Z, do: expiry-call, older_than: 7d ago}
client:
  job: expire
