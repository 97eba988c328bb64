version: 1
title: Kolkata's hours begin at half past, in UTC
tables:
  - name: instants
    keep: 1h
    zone: Asia/Kolkata
    rows: [2024-06-01T09:59Z, 2024-06-01T10:15Z, 2024-06-01T11:45Z]
  - name: readings
    keep: 1h
    zone: Asia/Kolkata
    column: wall-clock
    rows: [2024-06-01T10:15Z, 2024-06-01T10:30Z, 2024-06-01T11:45Z]
timeline:
  - at: 2024-06-01T12:00Z
    do: retention
    table: instants
    expect: {promise: 2024-06-01T10:30Z, cutoff: 2024-06-01T10:00Z, dropped: [2024-06-01-09]}
  - do: retention
    table: readings
    expect: {promise: 2024-06-01T10:30Z, cutoff: 2024-06-01T16:00Z, dropped: [2024-06-01-15]}
