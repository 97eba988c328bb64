name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          variant: reference
          effort: full
          # New cases every night, and the same ones if a job is run again.
          seed: ${{ github.run_number }}
          shard: ${{ matrix.index }}/${{ strategy.job-total }}
          artifact: shard-${{ matrix.index }}

  harden:
    name: ${{ matrix.check }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests run clients, whose sandbox needs namespaces and mounts.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        check: [asan, tsan, fuzz, mutants, standalone]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/toolchain
      - run: ./dev release-check "$CHECK"
        env:
          CHECK: ${{ matrix.check }}

  merge:
    needs: shard
    # A failed shard still has a report, and a lost one makes the merge refuse.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - uses: ./
        with:
          merge: shards
