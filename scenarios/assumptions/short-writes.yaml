version: 1
title: A write that outlasts the grace commits a file that is gone
timeline:
  - {at: 2026-08-09T11:00Z, do: write, job: slow, until: load}
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}
  - {at: 2026-08-10T13:00Z, do: resume, job: slow, expect: {violation: snapshots-readable}}
