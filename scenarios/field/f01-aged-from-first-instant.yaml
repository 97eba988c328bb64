version: 1
title: A partition is aged from its last instant, not its first
# After https://github.com/apache/paimon/pull/5812. June 26 began 33 hours ago, but its newest row
# is 9 hours old.
table:
  keep: 1d
  zone: Asia/Shanghai
  labels: [2025-06-25, 2025-06-26, 2025-06-27]
timeline:
  - {at: 2025-06-27T01:00Z, do: retention, expect: {dropped: [2025-06-25]}}
