#!/usr/bin/env bash
# How many mechanical mutants of the model does the quick gate or the proof report?
set -euo pipefail
python3 tests/release/mutants.py --jobs "$(nproc)" "$@"
