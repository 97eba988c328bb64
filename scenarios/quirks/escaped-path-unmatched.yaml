version: 1
title: The metadata escapes a space, and the listing does not
table:
  snapshots: [{id: S1, at: 10d ago, files: [data/city=New%20York/a]}]
  files: {data/city=New York/a: 10d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job}
