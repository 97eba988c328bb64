version: 1
title: Malformed labels are kept and named, and stop nothing
# After https://github.com/elastic/curator/issues/1593. Under --variant labels-never-parsed, a
# comparison of text silently drops 2024.24.02.
table:
  keep: 20d
  pattern: yyyy.MM.dd
  labels: [2025.03.04, 2025.03.05, 2025.24.02, 2024.24.02]
timeline:
  - at: 2025-03-25T06:00Z
    do: retention
    expect: {outcome: done, dropped: [2025.03.04], malformed: [2025.24.02, 2024.24.02]}
