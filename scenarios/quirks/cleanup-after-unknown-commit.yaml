version: 1
title: A writer deletes the files of a commit that landed
timeline:
  - {at: 2026-08-10T12:00Z, do: write, fault: lost-reply}
