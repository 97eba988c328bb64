version: 1
title: One table's unknown status keeps another from being maintained
tables:
  - {name: odd, operations: [{status: UNKNOWN, created_at: 1h ago}]}
  - {name: healthy}
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze}
