version: 1
title: A quoted letter in the pattern breaks the SQL
table:
  keep: 1d
  pattern: yyyy-MM-dd'T'HH
  labels: [2024-01-01T00]
timeline:
  - {at: 2024-06-01T12:00Z, do: retention}
