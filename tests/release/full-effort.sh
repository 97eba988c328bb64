#!/usr/bin/env bash
# The gate at full effort: every hour and day from 1970 to 2100, in every zone.
set -euo pipefail
build/retsim verify --effort full "$@"
