#!/usr/bin/env bash
# The body of action.yml. Inputs arrive as INPUT_* variables and are never read as shell code.
set -euo pipefail

retsim=${INPUT_RETSIM:-$BUILD_DIRECTORY/bin/retsim}
output=${INPUT_OUTPUT:-retsim-report}

# Ubuntu lets only programs with an AppArmor profile use the user namespaces that a client's sandbox
# needs. GitHub's own runners are discarded after one job, so there the restriction is lifted while
# the gate runs. On any other runner, retsim's error leaves that decision to its owner.
allow_user_namespaces() {
  local setting=kernel.apparmor_restrict_unprivileged_userns
  [[ ${RUNNER_ENVIRONMENT-} == github-hosted && $(sysctl -n "$setting" 2>/dev/null) == 1 ]] || return 0
  sudo -n sysctl -qw "$setting=0" 2>/dev/null || return 0
  # shellcheck disable=SC2064  # The local variable is expanded now.
  trap "sudo -n sysctl -qw $setting=1" EXIT
}

# An earlier step's report must not pass for this one's.
rm -f -- "$output/report.md"

# These inputs say what to judge. If the workflow gave only empty ones, it meant something other
# than the reference, and a pass for the reference would mislead it.
given=()
for name in against client variant merge; do
  input=INPUT_${name^^}
  [[ ${!input-} != "(not given)" ]] || unset "$input"
  [[ ! -v $input ]] || given+=("$name")
done
if [[ -z ${INPUT_AGAINST-}${INPUT_CLIENT-}${INPUT_VARIANT-}${INPUT_MERGE-} ]]; then
  if ((${#given[@]})); then
    echo "::error::The input '${given[0]}' is empty, perhaps because a variable is not set." \
      "Give it a value, or leave it out to judge retsim's own reference." >&2
    echo "verdict=error" >>"$GITHUB_OUTPUT"
    exit 2
  fi
  echo "::notice::There is no input 'against', so this judges retsim's own reference." >&2
fi

if [[ -n ${INPUT_MERGE:-} ]]; then
  # download-artifact unpacks several artifacts into a subdirectory each, and a lone one into none.
  shopt -s nullglob
  results=("$INPUT_MERGE"/*/result.json)
  [[ ! -e $INPUT_MERGE/result.json ]] || results+=("$INPUT_MERGE/result.json")
  if ((${#results[@]} == 0)); then
    echo "::error::The directory of the input 'merge' has no result.json, nor has any of its" \
      "subdirectories. Download the shards' artifacts into it first." >&2
    echo "verdict=error" >>"$GITHUB_OUTPUT"
    exit 2
  fi
  arguments=(report "${results[@]}")
else
  arguments=(verify)
  for option in against client job variant effort seed time waivers shard; do
    input=INPUT_${option^^}
    [[ -z ${!input:-} ]] || arguments+=("--$option=${!input}")
  done
  read -rd '' -a settings <<<"${INPUT_SETTINGS-}" || true
  arguments+=("${settings[@]/#/--setting=}")
  case ${INPUT_NO_SANDBOX:-false} in
    true) arguments+=(--no-sandbox) ;;
    false) [[ -z ${INPUT_JOB-} ]] || allow_user_namespaces ;;
    *)
      echo "::error::The input 'no-sandbox' must be true or false." >&2
      echo "verdict=error" >>"$GITHUB_OUTPUT"
      exit 2
      ;;
  esac
fi

# The log quotes the adapter, whose words the runner must not take for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
status=0
"$retsim" "${arguments[@]}" "--output=$output" 2>&1 || status=$?
printf '\n::%s::\n' "$token"

verdicts=(pass fail error unknown)
echo "verdict=${verdicts[status]:-error}" >>"$GITHUB_OUTPUT"
if [[ -f $output/report.md ]]; then
  echo "reported=true" >>"$GITHUB_OUTPUT"
  cat -- "$output/report.md" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
