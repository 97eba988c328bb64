version: 1
title: An orphan job that cannot read a snapshot stops
# After https://github.com/apache/paimon/issues/7710. Under --variant unread-means-unreferenced,
# a and b are lost.
table:
  snapshots: [{id: S1, at: 10d ago, files: [data/a, data/b, metadata/snap-S1]}]
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job, job: orphans, until: trace}
  - {at: +1m, do: write, job: S2}
  - {at: +1m, do: VACUUM t RETAIN 0 HOURS, expect: {expired: [S1]}}
  - {at: +1m, do: resume, job: orphans, expect: {outcome: failed, deleted: []}}
  - {do: read, expect: {outcome: done}}
