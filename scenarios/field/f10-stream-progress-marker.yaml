version: 1
title: Expiry takes a stream's checkpoint unless a tag pins it
# After https://github.com/apache/amoro/issues/930 and https://github.com/apache/amoro/issues/3322.
# A restore is a read of the snapshot that holds the checkpoint.
tables: [{name: bare}, {name: pinned}]
timeline:
  - {at: 2026-08-01T00:00Z, do: write, table: bare, job: checkpoint-7}
  - {do: write, table: pinned, job: checkpoint-7-twin}
  - {do: tag, table: pinned, name: stream}
  - {at: +1d, do: write}
  - {at: +4d, do: VACUUM bare, expect: {expired: [checkpoint-7]}}
  - {do: VACUUM pinned, expect: {expired: [], says: "tag 'stream'"}}
  - {at: +1d, do: read, table: bare, snapshot: checkpoint-7, expect: {violation: snapshots-readable}}
  - {do: read, table: pinned, snapshot: checkpoint-7-twin, expect: {outcome: done}}
