version: 1
title: A table on which to check the catalog and the store themselves
table:
  location: s3://lake/db/t
  page_size: 3
  partition_fields: [p]
  snapshots:
    - {id: s1, at: 9d ago, files: [data/p=1/a.parquet]}
    - {id: s2, at: 8d ago, files: [data/p=1/a.parquet, data/p=2/b.parquet, metadata/s2.stats]}
    - {id: s3, at: 1d ago, files: [data/p=2/b.parquet, data/p=2/b-deletes.parquet]}
  refs: {audit: s1}
timeline:
  - {at: 2026-06-15T00:00Z, do: orphan-call, older_than: 7d ago}
client:
  job: orphans
