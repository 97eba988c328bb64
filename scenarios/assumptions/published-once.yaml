version: 1
title: Once the first cherry-pick has expired, nothing shows that a staged write was published
table:
  versions: 1
  rows: [1d ago]
timeline:
  - {at: 2026-08-10T12:00Z, do: write, staged: true, job: staged}
  - {do: write}
  - {do: publish, snapshot: staged}
  - {do: publish, snapshot: staged, expect: {outcome: refused}}
  - {do: write}
  - {at: +1h, do: VACUUM t}
  - {do: publish, snapshot: staged, expect: {rows: 5, violation: commits-kept}}
