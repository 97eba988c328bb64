#!/usr/bin/env bash
# The tests of everything that starts a thread, under ThreadSanitizer.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need_python

configure_with_clang tsan
cmake --build --preset tsan --parallel "$(nproc)" --target retsim test_parallel test_analyzer
export TSAN_OPTIONS=exitcode=99:halt_on_error=1:ignore_noninstrumented_modules=1:atexit_sleep_ms=0
export RETSIM_SANITIZED=1

# What base/parallel.cpp tells the sanitizer must not blind it.
status=0
build-tsan/tests/test_parallel '[race]' >/dev/null 2>&1 || status=$?
if ((status != 99)); then
  echo "ThreadSanitizer missed a deliberate race, so its silence would prove nothing." >&2
  exit 1
fi

ctest --test-dir build-tsan --output-on-failure --timeout 3600 \
  --tests-regex '^(parallel|analyzer|cli\.(analyze|audit|diff|fleet).*)$' "$@"
build-tsan/retsim verify --effort quick --threads 4 >/dev/null
status=0
build-tsan/retsim verify --effort quick --threads 4 --variant openhouse >/dev/null || status=$?
((status == 1))
