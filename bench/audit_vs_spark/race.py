"""Times `retsim audit` against a dry run of Iceberg's remove_orphan_files."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from engine.harness import RETSIM, SPARK_ADAPTER, Json, Peer, start

NOW, CUTOFF = "2020-06-04T00:00:00Z", "2020-06-01T00:00:00Z"
OPTED_IN = "'openhouse.tableId' = 't', 'openhouse.vacuum.enabled' = 'true'"


def ask(spark: Peer, **request: object) -> Json:
    reply = spark.ask({"now": NOW, **request})
    if "error" in reply:
        raise SystemExit(reply["error"])
    return reply


def dry_run(spark: Peer) -> set[str]:
    arguments = f"table => 'db.large', older_than => timestamp '{CUTOFF}', dry_run => true"
    rows = ask(spark, op="sql", statement=f"CALL system.remove_orphan_files({arguments})")["rows"]
    return {path.partition("/db/large/")[2] for [path] in rows}


def audit(folder: Path) -> set[str]:
    command = [str(RETSIM), "audit", str(folder), "--now", NOW, "--format", "json"]
    command += ["--statement", "VACUUM db.large REMOVE ORPHAN FILES"]
    return set(json.loads(subprocess.check_output(command))["orphans"])


def measure(name: str, find_orphans: Callable[[], set[str]], runs: int) -> tuple[float, set[str]]:
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        orphans = find_orphans()
        seconds.append(time.perf_counter() - started)
    print(f"{name:<20} {len(orphans)} orphans in", ", ".join(f"{s:.2f} s" for s in seconds))
    return min(seconds), orphans


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench audit_vs_spark", description=__doc__)
    parser.add_argument("--snapshots", type=int, default=500)
    parser.add_argument("--files-per-snapshot", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    size = parser.parse_args()
    print(f"{size.snapshots * size.files_per_snapshot} data files in {size.snapshots} snapshots")

    with tempfile.TemporaryDirectory(prefix="retsim-") as storage:
        with start(SPARK_ADAPTER, storage) as spark:
            ask(spark, op="large_table", name="db.large", **vars(size))
            ask(spark, op="sql", statement=f"ALTER TABLE db.large SET TBLPROPERTIES ({OPTED_IN})")
            peer, expected = measure("remove_orphan_files", lambda: dry_run(spark), size.runs)
        folder = Path(storage, "_warehouse", "db", "large")
        own, found = measure("retsim audit", lambda: audit(folder), size.runs)
    if found != expected:
        raise SystemExit(f"They differ on {sorted(found ^ expected)[:10]}")
    print(f"The same orphans. Best run against best run, retsim is {peer / own:.1f} times as fast.")


main()
