#!/usr/bin/env bash
# libFuzzer on each parser, or on those named, for FUZZ_SECONDS each.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

configure_with_clang asan
cmake --build --preset asan --parallel "$(nproc)" --target retsim_fuzz
fuzzer=build-asan/tests/retsim_fuzz
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <("$fuzzer")

for target in "${targets[@]}"; do
  corpus=build-asan/corpus/$target
  export RETSIM_FUZZ_TARGET=$target
  RETSIM_FUZZ_SEEDS=$corpus "$fuzzer"
  "$fuzzer" "$corpus" -seed=1 -timeout=20 -max_total_time="${FUZZ_SECONDS:-180}" -max_len=32768 \
    -artifact_prefix="$corpus-" 2>"$corpus.log" || {
    tail -n 40 "$corpus.log"
    exit 1
  }
  echo "$target: $(tail -n 1 "$corpus.log")"
done
