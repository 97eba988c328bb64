version: 1
title: snapshots-readable breaks under --variant stale-expiry-retried
table:
  name: t3
  rows: [2008-03-15T09:38:00Z]
  location: hdfs://ns1/db/t3
timeline:
  - {at: 2008-03-21T05:58:00Z, do: write}
  - {do: VACUUM t3, job: vacuum31, until: commit}
  - {at: 2008-03-21T05:59:00Z, do: tag, name: v1, snapshot: initial}
  - {at: 2008-03-21T06:00:00Z, do: resume, job: vacuum31}
