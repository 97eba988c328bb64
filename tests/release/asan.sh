#!/usr/bin/env bash
# The tests, built by Clang, under AddressSanitizer and UndefinedBehaviorSanitizer.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need_python

configure_with_clang asan
cmake --build --preset asan --parallel "$(nproc)"
# A status of its own, as a sanitizer's usual 1 would pass for a violation that a test expects.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export RETSIM_SANITIZED=1
ctest --test-dir build-asan --output-on-failure --timeout 3600 --parallel "$(nproc)" "$@"
