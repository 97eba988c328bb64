#!/usr/bin/env bash
# Builds and tests with conda-forge's current GCC, CMake and libraries, Catch2 3 among them.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need_python
command -v micromamba >/dev/null || {
  echo "This check needs micromamba on the PATH." >&2
  exit 2
}

prefix=$PWD/build-current/libraries
[[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --override-channels \
  --channel conda-forge \
  cpp-httplib openssl pugixml \
  catch2 cli11 cmake fmt gxx howardhinnant_date icu libabseil mariadb-connector-c nlohmann_json \
  jemalloc pkg-config rapidcheck simdjson snappy sqlite tbb-devel tzdata uriparser yaml-cpp z3 zlib zstd
"$prefix/bin/cmake" -S . -B build-current -G Ninja --log-level=WARNING -DRETSIM_WERROR=ON \
  -DRETSIM_UNITY=OFF \
  -DCMAKE_CXX_COMPILER="$prefix/bin/g++" -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_IGNORE_PREFIX_PATH="/usr;/"
"$prefix/bin/cmake" --build build-current --parallel "$(nproc)"
# This build of date reads only its own zone database, a newer and slim one.
export TZDIR=$prefix/share/zoneinfo
"$prefix/bin/ctest" --test-dir build-current --output-on-failure --parallel "$(nproc)" "$@"
