version: 1
title: Two spellings of one store must be declared equal, or nothing goes
# After https://github.com/apache/iceberg/pull/1471. Under --variant mismatch-deleted, a is lost.
tables:
  - name: declared
    location: hdfs://ns1/t
    listed_as: hdfs://nn1:8020/t
    aliases: {"nn1:8020": ns1}
    snapshots: [{id: S1, at: 10d ago, files: [data/a]}]
    files: {data/a: 10d ago, data/b: 10d ago}
  - name: undeclared
    location: hdfs://ns1/u
    listed_as: hdfs://nn1:8020/u
    snapshots: [{id: S1, at: 10d ago, files: [data/a]}]
    files: {data/a: 10d ago, data/b: 10d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM declared REMOVE ORPHAN FILES, expect: {deleted: [data/b]}}
  - do: VACUUM undeclared REMOVE ORPHAN FILES
    expect: {outcome: failed, deleted: [], says: "nn1:8020"}
