version: 1
title: A table that asks for a one-day grace keeps a two-day orphan
table:
  properties: {ofd.one_day_ttl.enabled: true}
  files: {data/stray: 2d ago}
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t REMOVE ORPHAN FILES}
