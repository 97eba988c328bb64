version: 1
title: A file with no modification time is taken for an old one
table:
  files: {data/fresh: null}
timeline:
  - {at: 2026-08-10T12:00Z, do: orphan-job}
