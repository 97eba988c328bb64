#!/usr/bin/env bash
# The whole proof. The tests run only parts of it.
set -euo pipefail
build/retsim prove "$@"
