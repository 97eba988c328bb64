version: 1
title: Five failures open the breaker, which lets one attempt through a day later
timeline:
  - at: 2026-01-10T00:00Z
    do: maintain
    fault: failed-job
    every: 2h
    through: 2026-01-10T22:00Z
    expect: {inserted: 5}
  - at: 2026-01-11T00:00Z
    do: maintain
    every: 2h
    through: 2026-01-11T22:00Z
    expect: {inserted_at: [2026-01-11T10:00Z], says: reports SUCCESS}
