version: 1
title: One failed read makes every file an orphan
table:
  rows: [10d ago]
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job, fault: failed-read}
