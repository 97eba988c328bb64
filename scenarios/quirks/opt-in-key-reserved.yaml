version: 1
title: The owner cannot set the property that VACUUM asks for
table:
  properties: {openhouse.vacuum.enabled: null}
  snapshots: [{id: S1, at: 9d ago}, {id: S2, at: 8d ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t, owner_opts_in: true}
