version: 1
title: A newer cancelled row hides a pending one
table:
  operations:
    - {status: PENDING, created_at: 2h ago}
    - {status: CANCELED, created_at: 1h ago}
timeline:
  - {at: 2026-01-10T00:00Z, do: analyze}
