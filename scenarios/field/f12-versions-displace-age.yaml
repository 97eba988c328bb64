version: 1
title: To the scheduled job `versions` is a cap, and to VACUUM a floor
# After https://github.com/linkedin/openhouse/pull/281 and
# https://github.com/linkedin/openhouse/pull/274.
table:
  versions: 5
  snapshots:
    - {id: S1, at: 10d ago}
    - {id: S2, at: 6d ago}
    - {id: S3, at: 4d ago}
    - {id: S4, at: 1d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, expect: {snapshots: [S1, S2, S3, S4]}}
  - {do: expiry-job, expect: {snapshots: [S4]}}
