name: Release benchmarks

on:
  release:
    types: [published]
  # To run them before a release.
  workflow_dispatch:

permissions:
  contents: read

env:
  GH_REPO: ${{ github.repository }}
  TAG: ${{ github.event.release.tag_name }}

jobs:
  measure:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/toolchain

      - name: Fetch the figures of the last release that has them
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates gh
          last=$(gh api "repos/$GH_REPO/releases" --jq '
            map(select(.tag_name != env.TAG and any(.assets[]; .name == "analyzer.json")))
            | .[0].tag_name // ""')
          if [[ -n $last ]]; then
            gh release download "$last" --pattern '*.json' --dir baseline
          else
            echo "::warning::No earlier release has figures, so this run is compared with nothing."
          fi

      - name: Measure the analyzer, and fail on a regression
        run: |
          options=(--largest 1000000 --save figures/analyzer.json)
          [[ ! -d baseline ]] || options+=(--baseline baseline/analyzer.json)
          ./dev bench analyzer "${options[@]}"

      - name: Measure the simulator and the search, and fail on a regression
        run: |
          options=(--save figures/world.json)
          [[ ! -f baseline/world.json ]] || options+=(--baseline baseline/world.json)
          ./dev bench world "${options[@]}"

      - name: Plot
        if: ${{ !cancelled() }}
        run: build/retsim report figures/analyzer.json --output figures --format markdown >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: figures
          path: figures

  # A run that regressed is not attached, so it never becomes the baseline.
  attach:
    needs: measure
    if: ${{ github.event_name == 'release' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: figures
      - run: gh release upload "$TAG" analyzer.json world.json report.html --clobber
        env:
          GH_TOKEN: ${{ github.token }}
