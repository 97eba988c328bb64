#!/usr/bin/env bash
# Compiles each source file and each header alone, and links the programs. A unity build hides a
# missing #include.
set -euo pipefail
cmake --preset standalone --log-level=WARNING
cmake --build build-standalone --parallel "$(nproc)" \
  --target all all_verify_private_header_sets bench/all -- -k 0
