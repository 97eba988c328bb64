#!/usr/bin/env bash
# `retsim analyze` against a real MariaDB, and against what its own client exports.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

# The -core packages install no service, so the only server is the one that the test starts.
need mariadb-server-core mariadb-client-core openssl
# shellcheck disable=SC2119 # The test requirements suffice.
need_python
PATH=$PATH:/usr/sbin pytest -q tests/cli/mariadb_checks.py tests/cli/tls_checks.py -k "not mysql8"
