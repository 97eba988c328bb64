name: retsim
description: Fail the build if table maintenance can delete data too early or stop maintaining a table.
branding:
  icon: clock
  color: blue

inputs:
  # A runner passes '' for an input that is left out and has no default. The placeholder lets
  # gate.sh tell that from an empty value, such as an unset variable gives.
  against:
    description: The command that starts your adapter, run by a shell in the workspace.
    default: (not given)
  client:
    description: The command that runs your real job once, in place of an adapter.
    default: (not given)
  job:
    description: What that client does. expire, orphans, vacuum, append or retention.
  no-sandbox:
    description: true lets the client reach the network and the runner's settings, and so real tables.
    default: false
  variant:
    description: A built-in variant to judge instead. With none of these, the reference is judged.
    default: (not given)
  settings:
    description: Harmless differences, as NAME=N with spaces between.
  effort:
    description: quick, standard or full.
  seed:
    description: Picks the random cases.
  time:
    description: A limit on the whole run, such as 5m.
  waivers:
    description: A file of accepted findings.
  shard:
    description: This job's part of the work, as i/n.
  merge:
    description: A folder that holds the artifacts of every shard. They are merged, and nothing is run.
    default: (not given)
  output:
    description: The folder for the reports.
    default: retsim-report
  artifact:
    description: The name under which to upload that folder. Empty uploads nothing.
    default: retsim-report
  retsim:
    description: A retsim program to use. By default the action builds its own, and caches it.

outputs:
  verdict:
    description: pass, fail or unknown; error if the inputs were refused.
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Identify the build
      id: build
      if: ${{ inputs.retsim == '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/build.sh" key'

    - name: Restore the cache
      id: cache
      if: ${{ inputs.retsim == '' }}
      uses: actions/cache/restore@v6
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.directory }}

    - name: Install the cached retsim
      id: restore
      if: ${{ inputs.retsim == '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/build.sh" restore "$DIRECTORY"'
      env:
        DIRECTORY: ${{ steps.build.outputs.directory }}

    - name: Install micromamba, which installs the compiler
      if: ${{ steps.restore.outputs.needs-micromamba == 'true' }}
      uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none

    - name: Build retsim
      if: ${{ steps.restore.outputs.restored == 'false' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/build.sh" compile "$DIRECTORY"'
      env:
        DIRECTORY: ${{ steps.build.outputs.directory }}

    # Saved now, because actions/cache on its own saves nothing when the gate fails.
    - name: Save the build
      if: ${{ inputs.retsim == '' && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.directory }}

    - name: Run the gate
      id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/scripts/gate.sh"'
      env:
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_CLIENT: ${{ inputs.client }}
        INPUT_JOB: ${{ inputs.job }}
        INPUT_NO_SANDBOX: ${{ inputs.no-sandbox }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_EFFORT: ${{ inputs.effort }}
        INPUT_SEED: ${{ inputs.seed }}
        INPUT_TIME: ${{ inputs.time }}
        INPUT_WAIVERS: ${{ inputs.waivers }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_RETSIM: ${{ inputs.retsim }}
        BUILD_DIRECTORY: ${{ steps.build.outputs.directory }}

    - name: Upload the reports
      if: ${{ !cancelled() && inputs.artifact != '' && steps.gate.outputs.reported == 'true' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.output || 'retsim-report' }}
        overwrite: true
