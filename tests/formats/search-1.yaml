# Frozen: every later release must open this and pass it.
version: 1
explore: {faults: [crash, lost-reply], max_faults: 1, longest_write: 26h, max_states: 100000}
table: {keep: 30d, column: instant}
timeline:
  - {at: 2026-08-09T11:00Z, do: write}
  - {at: +25h, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}
expect: {violation: snapshots-readable}
