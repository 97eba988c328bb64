version: 1
title: After a cancellation, a success a minute ago counts for nothing
table:
  operations: [{status: CANCELED, created_at: 1h ago}]
  history: [{status: SUCCESS, at: 1m ago}]
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze}
