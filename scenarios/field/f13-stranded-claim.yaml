version: 1
title: A stranded operation is replaced exactly once, when it times out
# Adapted from https://github.com/apache/amoro/issues/4089. --variant lost-job-never-retried and
# --variant scheduling-stuck-forever each stall for good.
timeline:
  # Stranded in SCHEDULED.
  - {at: 2026-01-10T00:00Z, do: maintain, until: list}
  - {at: +10m, do: work, fault: crash}
  - at: 2026-01-10T01:00Z
    do: maintain
    every: 1h
    through: 2026-01-10T23:00Z
    expect: {inserted_at: [2026-01-10T07:00Z]}
  # Stranded in SCHEDULING.
  - {at: 2026-01-12T00:00Z, do: analyze}
  - {do: schedule, until: launch, fault: crash}
  - at: 2026-01-12T01:00Z
    do: maintain
    every: 1h
    through: 2026-01-12T23:00Z
    expect: {inserted_at: [2026-01-12T07:00Z]}
