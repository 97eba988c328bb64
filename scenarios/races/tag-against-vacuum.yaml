version: 1
title: Every order of a writer, a tag and VACUUM, with a crash or a lost reply
explore: {faults: [crash, lost-reply], max_faults: 1}
table:
  snapshots:
    - {id: S1, at: 9d ago, files: [data/a]}
    - {id: S2, at: 8d ago, files: [data/b]}
timeline:
  - {at: 2024-06-10T00:00Z, do: write}
  - {do: tag, name: v1, snapshot: S1}
  - {do: VACUUM t}
