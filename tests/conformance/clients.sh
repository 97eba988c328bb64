#!/usr/bin/env bash
# Holds the served catalog to Iceberg's own code and the store to the AWS SDK, and replays the losses
# of released clients. `./dev release-check clients` has retsim find them again.
set -euo pipefail
# shellcheck source=tests/conformance/client/prepare.bash
source tests/conformance/client/prepare.bash
prepare_python
prepare_java java
here=tests/conformance/client

expect 0 '"pass"' run --client "python3 $here/store_check.py" "$here/table.yaml"

# Random commits break every invariant, so retsim's verdict means nothing here.
classes=build/catalog-check
classpath=$classes:$(<examples/clients/java/target/classpath)
javac -d "$classes" -cp "$classpath" "$here/CatalogCheck.java"
rm -f "$classes/outcome"
expect 1 '"fail"' run "$here/table.yaml" \
  --client "java -XX:TieredStopAtLevel=1 -cp $classpath CatalogCheck $classes/outcome ${1:-1}"
cat "$classes/outcome"
grep -q '^agreed' "$classes/outcome"

losses=examples/clients/losses
python=(--client 'python3 examples/clients/expire.py' --setting expiry_leaves_files=1)
java=(--against examples/clients/java/run --job expire)
expect 1 'the main branch was removed' run "${python[@]}" "$losses/rollback.yaml"
expect 0 'hazard of the catalog' run "${python[@]}" "$losses/late-tag.yaml"
expect 1 'the main branch was removed' run "${java[@]}" "$losses/rollback.yaml"
expect 1 'a snapshot needs was removed' run "${java[@]}" "$losses/failed-read.yaml"
expect 1 "'data/a.parquet' is gone" run "${java[@]}" "$losses/restored-file.yaml"
[[ $(java -cp "$classpath" "$here/RestoredFile.java") == lost ]]
