version: 1
title: A job that outlives its timeout runs beside its replacement
job_limit: 12h
timeline:
  - {at: 2026-01-10T00:00Z, do: maintain, until: list}
  - {at: +7h, do: maintain, expect: {violation: one-live-operation}}
