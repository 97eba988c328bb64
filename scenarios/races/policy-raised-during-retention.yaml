version: 1
title: The owner asks for more days while retention runs, and gets them
table:
  keep: 1d
  labels: [2024-06-01, 2024-06-08, 2024-06-10]
timeline:
  - {at: 2024-06-10T12:00Z, do: retention, job: nightly, until: commit}
  - {at: +1m, do: set, keep: 7d}
  - {at: +1m, do: resume, job: nightly, expect: {dropped: [2024-06-01]}}
