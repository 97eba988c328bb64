version: 1
title: A live file is listed under another authority
table:
  location: hdfs://ns1/t
  listed_as: hdfs://nn1:8020/t
  snapshots: [{id: S1, at: 10d ago, files: [data/a]}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES}
