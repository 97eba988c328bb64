#!/usr/bin/env bash
# Has retsim find each loss of docs/findings.md in the released clients, unaided. It needs Go 1.27.
set -euo pipefail
# shellcheck source=tests/conformance/client/prepare.bash
source tests/conformance/client/prepare.bash
prepare_python
prepare_java java
prepare_java spark
go vet -C examples/clients/go
go build -C examples/clients/go -o "$PWD/build/iceberg-go"

quick=(verify --effort quick)
python() { echo "--client=python3 examples/clients/$1.py"; }
java=--against=examples/clients/java/run
spark=(--against=examples/clients/spark/run --timeout=2m)
rollback="the main branch was removed, after a rival's rollback"

expect 1 "$rollback" "${quick[@]}" "$(python expire)" --job expire --setting expiry_leaves_files=1
expect 0 '"pass"' "${quick[@]}" "$(python append)" --job append
expect 1 'a row was deleted early' "${quick[@]}" "$(python retention)" --job retention
expect 1 "$rollback" "${quick[@]}" "$java" --job expire
expect 1 'after a failed read' "${quick[@]}" "$java" --job expire --only snapshots-readable
expect 1 'A file that was removed and added again' "${quick[@]}" "$java" --job expire --fail-fast
expect 0 '"pass"' "${quick[@]}" "$java" --job append
expect 1 "$rollback" "${quick[@]}" --client build/iceberg-go --job expire
expect 1 'must be refused' "${quick[@]}" --client build/iceberg-go --job orphans
expect 1 "$rollback" run "${spark[@]}" --job expire examples/clients/losses/rollback.yaml
expect 0 '"pass"' "${quick[@]}" "${spark[@]}" --job orphans --threads 2 --time 1h

# All but one, which makes an undisturbed run fail and so gets no verdict.
{ bench/client_bugs/run || true; } | tee /dev/stderr | grep '^Caught 48 of 49'
