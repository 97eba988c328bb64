name: Toolchain
description: Put the tools that ./dev needs on the PATH of a debian:12 container.

runs:
  using: composite
  steps:
    - uses: actions/setup-java@v6
      with:
        distribution: temurin
        java-version: 25
    - uses: actions/setup-go@v7
      with:
        go-version-file: examples/clients/go/go.mod
        cache: false
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - shell: bash
      run: |
        scripts/toolchain.sh "$RUNNER_TEMP/toolchain" gcc cmake python maven
        echo "$RUNNER_TEMP/toolchain/bin" >>"$GITHUB_PATH"
