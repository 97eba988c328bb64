version: 1
title: Two analyzers read before either inserts
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze, job: first, until: insert}
  - {do: analyze, job: second}
  - {do: resume, job: first}
