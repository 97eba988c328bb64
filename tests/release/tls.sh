#!/usr/bin/env bash
# That `retsim analyze` never uses weaker TLS than was asked for, against MySQL 8 and MariaDB.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need mariadb-server-core mariadb-client-core openssl
need_python

mysql8=$PWD/build/mysql8
if [[ ! -x $mysql8/bin/mysqld ]]; then
  command -v micromamba >/dev/null || { echo "tls: install micromamba, to get MySQL 8" >&2 && exit 3; }
  micromamba create --yes --quiet --prefix "$mysql8" --override-channels -c conda-forge mysql-server=8 mysql-client=8
fi
PATH=$PATH:/usr/sbin "$PWD/build/venv/bin/pytest" -q tests/cli/tls_checks.py -k "not mysql8"
PATH=$mysql8/bin:$PATH "$PWD/build/venv/bin/pytest" -q tests/cli/tls_checks.py -k mysql8
