# After https://github.com/trinodb/trino/pull/17038: two tables refer to one file. Nothing in the
# source tells of its clone, so no rule can keep the file, and safety rests on an assumption.
version: 1
title: VACUUM of a table deletes a file that its clone still needs
tables:
  - name: source
    snapshots:
      - {id: S1, at: 10d ago, files: [data/a]}
      - {id: S2, at: 5d ago, files: [data/b]}
  - name: clone
    snapshots: [{id: C1, at: 9d ago, files: [/db/source/data/a]}]
timeline:
  - at: 2026-08-10T12:00Z
    do: VACUUM source
    expect: {deleted: [data/a], violation: snapshots-readable}
  - {do: read, table: clone, expect: {outcome: failed, says: /db/source/data/a is gone}}
