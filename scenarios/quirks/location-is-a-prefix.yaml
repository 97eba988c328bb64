version: 1
title: The table at /db/t cleans up /db/t2
table:
  files: {/db/t2/data/a: 10d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES}
