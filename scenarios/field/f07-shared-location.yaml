version: 1
title: Orphan removal stops where two tables share a location
# After https://github.com/apache/iceberg/issues/17213. Under --variant shared-location-ignored,
# the other table's files are lost.
tables:
  - name: alpha
    location: /shared
    snapshots: [{id: A1, at: 10d ago, files: [data/a1, metadata/snap-A1]}]
  - name: beta
    location: /shared
    snapshots: [{id: B1, at: 10d ago, files: [data/b1, metadata/snap-B1]}]
    files: {data/x: 10d ago}
timeline:
  - at: 2026-08-10T12:00Z
    do: VACUUM beta REMOVE ORPHAN FILES
    expect: {outcome: failed, deleted: [], says: alpha}
  - {do: read, table: alpha, expect: {outcome: done}}
