version: 1
title: SET POLICY stores the pattern with its quotes
table:
  labels: [2024-01-01]
timeline:
  - at: 2024-06-01T12:00Z
    do: ALTER TABLE db.t SET POLICY (RETENTION=1d ON COLUMN dt WHERE PATTERN='yyyy-MM-dd')
  - do: retention
