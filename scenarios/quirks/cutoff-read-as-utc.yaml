version: 1
title: A cutoff printed in Shanghai and read as UTC is eight hours late
session_zone: Asia/Shanghai
table:
  snapshots: [{id: S1, at: 20h ago}, {id: S2, at: 1h ago}]
timeline:
  - {at: 2026-08-10T12:00Z, do: VACUUM t RETAIN 24 HOURS}
