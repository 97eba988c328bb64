version: 1
title: An older_than without an offset is read in the caller's zone
# After https://github.com/apache/paimon/pull/5516. Under --variant cutoff-read-as-utc, S2 is lost.
zone: Asia/Shanghai
session_zone: Asia/Shanghai
table:
  snapshots:
    - {id: S1, at: 2025-04-22T05:00Z}
    - {id: S2, at: 2025-04-22T11:00Z}
    - {id: S3, at: 2025-04-22T11:30Z}
timeline:
  - at: 2025-04-22T12:00Z
    do: expiry-call
    older_than: 2025-04-22 18:00:00
    expect: {cutoff: 2025-04-22T10:00Z, expired: [S1]}
