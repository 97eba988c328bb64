version: 1
title: A one-minute read loses its snapshot, because expiry goes by when a snapshot was made
table:
  keep: 1d
  rows: [10d ago]
timeline:
  - {at: 2026-08-10T12:00Z, do: read, job: query, until: scan}
  - {at: +10s, do: retention}
  - {at: +10s, do: VACUUM t}
  - {at: +40s, do: resume, job: query, expect: {violation: snapshots-readable}}
