version: 1
title: An analyzer is overtaken by a whole operation between its read and its insert
# Nothing is unfinished when the slow insert arrives, so checking only for that would let it in a
# minute after a success. The reference decides again inside the insert.
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze, job: slow, until: insert}
  - {at: +1m, do: maintain, expect: {inserted: 1}}
  - {at: +1m, do: resume, job: slow, expect: {inserted: 0}}
