#!/usr/bin/env bash
# Opens the HTML reports in headless Chromium, and lints the workflows.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need chromium fonts-liberation shellcheck
need_python playwright==1.66.1

# Debian 12 has no actionlint.
need_actionlint() {
  local version=1.7.12 home=$PWD/build/actionlint
  PATH=$PATH:$home/bin
  if command -v actionlint >/dev/null; then
    return
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$home" --channel conda-forge "actionlint=$version"
  elif command -v go >/dev/null; then
    GOBIN=$home/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
  else
    echo "dev: put actionlint on the PATH, or micromamba or Go with which to install it." >&2
    exit 2
  fi
}

pytest -q tests/cli/browser_checks.py
need_actionlint
actionlint .github/workflows/*.yml
