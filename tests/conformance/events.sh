#!/usr/bin/env bash
# Holds the simulator's events to Iceberg's own library: each pair races on a real table, and retsim
# must leave the same snapshots, refs and rows. An argument is the seed.
set -euo pipefail

project=tests/conformance/events
races=build/conformance/events
mvn --batch-mode --quiet --file $project/pom.xml compile >&2
rm -rf $races && mkdir -p $races
java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dslf4j.internal.verbosity=ERROR \
  -cp "$project/target/classes:$(<$project/target/classpath)" Races $races "${1:-1}"

# Iceberg has these quirks, so some races break an invariant. Only the expectations count here.
iceberg=catalog-drops-new-ref+expiry-asserts-nothing+publish-asserts-only-main
build/retsim run --variant $iceberg --format json $races >$races.json || [[ $? == 1 ]]
python3 - $races.json $iceberg <<'PYTHON'
import json, sys
result = json.load(open(sys.argv[1]))
differences = result["objections"] + result["notes"]
print(*differences, f"{len(result['replays'])} races, {len(differences)} differences", sep="\n")
causes = {finding["cause"] for finding in result["findings"]}
unseen = sorted(set(sys.argv[2].split("+")) - causes)
if unseen:
    print("No race showed the harm of", ", ".join(unseen))
sys.exit(1 if differences else 3 if unseen else 0)
PYTHON
