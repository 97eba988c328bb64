# Frozen: every later release must open this, and waive the same findings by it.
version: 1
waivers:
  - invariant: one-live-operation
    cause: running-job-duplicated
    reason: By a quirk's name
    expires: 9999-12-31
  - invariant: never-delete-early
    cause: R2
    reason: By a defect's id
    expires: 9999-12-31
  - invariant: never-delete-early
    cause: the cutoff is past the promise
    where: {granularity: [hour, day], clock_change: yes, utc: no}
    reason: By an adapter's cause
    expires: 9999-12-31
  - invariant: gated
    cause: every trait
    where:
      granularity: [hour, day, month, year]
      count: 1
      column: [instant, wall-clock, label]
      pattern: yyyy-MM-dd
      zone: [none, Asia/Tokyo]
      year: 2024
      utc: yes
      utc_session: no
      clock_change: yes
      remove_orphans: yes
      retain: no
      replica: no
      backup: no
      other_refs: yes
      out_of_quota: no
      newest_operation: [none, PENDING, SCHEDULING, SCHEDULED, CANCELED, UNKNOWN]
      newest_result: [none, SUCCESS, FAILED, UNKNOWN]
    reason: Matches nothing
    expires: 2020-01-01
