version: 1
title: "The bulk loop selects sales.t2, but the one-table rule selects nothing."
table:
  name: t2
  database: sales
  uuid: 00000000-0000-4000-8000-00000000000d
timeline:
  - {at: 2026-01-10T00:00:00Z, do: analyze, table_name: t1}
