name: Gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      # The action that other repositories use. On main, it also caches the nightly jobs' build.
      - uses: ./
        with:
          variant: reference

  check:
    name: ${{ matrix.step }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests run clients, whose sandbox needs namespaces and mounts.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        step: [test, lint, conformance, release-check install]
    steps:
      # Without git, the checkout would be an archive.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: ./.github/actions/toolchain
      - run: echo "$STEP" | xargs ./dev
        env:
          STEP: ${{ matrix.step }}
