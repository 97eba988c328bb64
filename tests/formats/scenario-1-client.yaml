version: 1
title: A client's run, with a rival
table:
  location: s3://lake/db/t
  catalog: rest
  snapshots:
    - {id: s1, at: 30d ago, files: [data/a.parquet]}
    - {id: s2, at: 1d ago, files: [data/a.parquet, data/b.parquet]}
timeline:
  - {at: 2026-06-15T00:00Z, do: expiry-call, older_than: 7d ago}
  - {do: rollback, job: operator, snapshot: s1}
client:
  job: expire
  inject: [{request: commit, rivals: [operator]}]
