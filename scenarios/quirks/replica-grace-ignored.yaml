version: 1
title: A replica loses a copied file that awaits its commit
table:
  properties: {openhouse.tableType: REPLICA_TABLE}
timeline:
  - {at: 2026-08-08T12:00Z, do: write, job: copy, until: load}
  - {at: +48h, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}
