version: 1
title: A writer whose reply was lost commits its file a second time
timeline:
  - {at: 2026-08-10T12:00Z, do: write, fault: lost-reply}
