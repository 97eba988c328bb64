#!/usr/bin/env bash
# Holds the openhouse variant and `retsim audit` to real Spark and Iceberg.
set -euo pipefail
# shellcheck source=tests/conformance/engine/prepare.bash
source tests/conformance/engine/prepare.bash
prepare_spark_adapter
PYTHONPATH=tests/conformance exec python3 -m engine "$@"
