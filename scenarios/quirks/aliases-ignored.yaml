version: 1
title: Orphans stay for good, though the two authorities are declared equal
table:
  location: hdfs://ns1/t
  listed_as: hdfs://nn1:8020/t
  aliases: {"nn1:8020": ns1}
  snapshots: [{id: S1, at: 10d ago, files: [data/a]}]
  files: {data/stray: 10d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job}
