# Frozen: every later release must open this and pass it. With search-1.yaml it has every key of
# version 1.
version: 1
title: Every key of version 1
zone: America/Los_Angeles
session_zone: Asia/Tokyo
skew_bound: 10m
job_limit: 4h
tables:
  - &labelled
    name: labelled
    database: sales
    uuid: u-1
    keep: 1d
    zone: Asia/Shanghai
    column: label
    pattern: yyyy-MM-dd
    labels: [2024-03-01, 2024-03-08, oops]
    backup: true
  - {<<: *labelled, name: altered, uuid: null, backup: false, labels: []}
  - name: stamped
    keep: 36 hours
    column: wall-clock
    width: hour
    rows: [2024-03-01 04:00, {from: 3d ago, to: 2d ago, every: 1d, width: day}]
    quota: 1000
    properties: {maintenance.optimizer.ofd.enabled: null}
  - name: files
    max_age: 2d
    versions: 1
    location: hdfs://ns1/db/files
    listed_as: hdfs://nn1:8020/db/files
    aliases: {"nn1:8020": ns1}
    snapshots:
      - {id: S1, at: 9d ago, files: [data/a], parent: null}
      - {id: S2, at: 8d ago, files: [data/b], unreadable: false}
      - {id: S3, at: 7d ago, files: [data/c]}
      - {id: S4, at: 6d ago, files: [data/d], parent: S3}
    refs:
      audit: S2
      work:
        snapshot: S3
        type: branch
        max_ref_age_ms: 31536000000
        max_snapshot_age_ms: 1000
        min_snapshots_to_keep: 1
    files: {data/stray: 9d ago, data/ageless: null}
    metadata_files: [metadata/v1.metadata.json]
    partition_fields: [day]
    operations:
      - {id: o1, status: SCHEDULED, created_at: 3d ago, scheduled_at: 3d ago}
      - {id: o2, status: CANCELED, created_at: 4d ago, database: db, table_name: old}
    history: [{id: o1, status: SUCCESS, at: 70h ago}, {status: FAILED, at: 5d ago}]
  - {name: crowded, uuid: null, neighbours: {other: [data/theirs]}}
timeline:
  - at: 2024-03-09T12:00Z
    do: retention
    table: labelled
    expect:
      outcome: done
      promise: 2024-03-07T16:00Z
      cutoff_label: 2024-03-08
      dropped: [2024-03-01]
      malformed: oops
      partitions: [2024-03-08, oops]
      rows: 2
      says: marks for backup
  - {do: VACUUM sales.labelled RETAIN 0 HOURS, at: +1m, expect: {moved: data/p=2024-03-01/labelled-1}}
  - {do: retention, table: stamped, skew: -5m, expect: {dropped: [2024-03-01-12, 2024-03-06]}}
  - {do: "ALTER TABLE altered SET POLICY (RETENTION=2d ON COLUMN dt)", expect: {outcome: done}}
  - {do: alter, table: altered, statement: nonsense, expect: {outcome: refused}}
  - do: vacuum
    statement: VACUUM files REMOVE ORPHAN FILES
    owner_opts_in: true
    expect: {deleted: [data/stray, data/a], expired: S1, snapshots: [S2, S3, S4]}
  - {do: tag, table: files, name: v1, snapshot: S4, job: tagger, until: commit, expect: {outcome: paused}}
  - {do: resume, job: tagger, fault: conflict, expect: {refs: [audit, main, v1, work]}}
  - {do: read, table: files, snapshot: v1, job: reader, until: scan}
  - {do: untag, table: files, name: v1, fault: lost-request, expect: {outcome: failed}}
  - {do: resume, job: reader, expect: {outcome: done}}
  - {do: expiry-job, table: files, fault: failed-delete}
  - {do: orphan-job, table: files, ttl: 3d, fault: failed-read, expect: {deleted: []}}
  - {do: expiry-call, table: files, older_than: 1d ago, retain_last: 1, expect: {cutoff: 1d ago}}
  - {do: orphan-call, table: crowded, older_than: 5d ago, until: list, fault: crash, expect: {outcome: crashed}}
  - {do: write, table: stamped, rows: [1h ago], staged: true, fault: lost-reply}
  - {do: write, table: altered, labels: [2024-03-09]}
  - do: set
    table: stamped
    keep: 6 months
    zone: UTC
    width: day
    backup: false
    max_age: 1d
    versions: 2
    properties: {owner: me}
    quota: null
  - do: analyze
    operation_type: ORPHAN_FILES_DELETION
    database: sales
    table_name: labelled
    uuid: u-1
    expect: {inserted: 1, inserted_at: +0m}
  - {do: schedule, fault: refused-launch}
  - {do: schedule, job: scheduler, until: confirm}
  - {do: work, table: labelled, until: report}
  - {do: resume, job: "job:analyze-1.1", fault: failed-job, expect: {says: reports FAILED}}
  - {do: maintain}
  - at: 2024-03-10 01:30
    do: read
    table: files
    every: 1d
    through: +1d
    skipped_hour: skip
    repeated_hour: run-twice
    expect: {ran_at: [2024-03-10T09:30Z, 2024-03-11T08:30Z]}
  - {at: +2d, do: settle}
expect: {violation: []}
